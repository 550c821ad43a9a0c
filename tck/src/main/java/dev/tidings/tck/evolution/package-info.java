/** Contracts that change while services run. */
@NullMarked
package dev.tidings.tck.evolution;

import org.jspecify.annotations.NullMarked;
