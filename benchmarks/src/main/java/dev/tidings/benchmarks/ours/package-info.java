/** Tidings, through each of its interfaces. */
@NullMarked
package dev.tidings.benchmarks.ours;

import org.jspecify.annotations.NullMarked;
