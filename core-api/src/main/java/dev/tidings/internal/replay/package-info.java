/** Replays history to handlers and groups. */
@NullMarked
package dev.tidings.internal.replay;

import org.jspecify.annotations.NullMarked;
