/** The work that every contender does. */
@NullMarked
package dev.tidings.benchmarks.work;

import org.jspecify.annotations.NullMarked;
