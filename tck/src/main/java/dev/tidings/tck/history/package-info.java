/** Replay and retention. These are skipped for an adapter that keeps no history. */
@NullMarked
package dev.tidings.tck.history;

import org.jspecify.annotations.NullMarked;
