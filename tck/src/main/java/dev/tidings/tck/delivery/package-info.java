/** Retries, dead letters, order, pauses and shutdown. */
@NullMarked
package dev.tidings.tck.delivery;

import org.jspecify.annotations.NullMarked;
