/** What is measured, and beside what. */
@NullMarked
package dev.tidings.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
