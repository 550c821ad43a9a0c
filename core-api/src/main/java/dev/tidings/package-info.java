/** Publish/subscribe with enforced contracts. Start at {@link dev.tidings.Tidings}. */
@NullMarked
package dev.tidings;

import org.jspecify.annotations.NullMarked;
