/**
 * Measures Tidings beside its peers. {@code Bench} lists the rows, and each kind of work has a
 * package.
 */
@NullMarked
package dev.tidings.benchmarks;

import org.jspecify.annotations.NullMarked;
