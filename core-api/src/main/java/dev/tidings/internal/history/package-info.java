/** Keeps the history of channels, and reads it back. */
@NullMarked
package dev.tidings.internal.history;

import org.jspecify.annotations.NullMarked;
