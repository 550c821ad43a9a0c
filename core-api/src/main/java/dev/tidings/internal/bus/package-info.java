/** Puts the parts together behind {@link dev.tidings.Tidings}. */
@NullMarked
package dev.tidings.internal.bus;

import org.jspecify.annotations.NullMarked;
