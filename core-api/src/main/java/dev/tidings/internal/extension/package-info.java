/** Calls a bus's extensions. */
@NullMarked
package dev.tidings.internal.extension;

import org.jspecify.annotations.NullMarked;
