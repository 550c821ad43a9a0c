/** Builds a service's manifest from the same plans that it runs by, and reports it. */
@NullMarked
package dev.tidings.internal.inventory;

import org.jspecify.annotations.NullMarked;
