package dev.tidings.conformance.delivery;

import dev.tidings.tck.support.TextInbox;

/** A handler that keeps the texts that it is given. */
public final class Inbox extends TextInbox {}
