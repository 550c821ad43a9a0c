package dev.tidings.tck.support;

import dev.tidings.Contract;

/** A second contract, to share a channel with {@link Order}. */
@Contract(name = "pubsub.refund", version = "1.0")
public record Refund(String id) {}
