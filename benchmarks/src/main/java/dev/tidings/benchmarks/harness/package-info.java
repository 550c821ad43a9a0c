/** Runs contenders in turn, each framework in a JVM of its own, and compares them. */
@NullMarked
package dev.tidings.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
