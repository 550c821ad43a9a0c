/** Runs two contenders in turn, and compares them. */
@NullMarked
package dev.tidings.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
