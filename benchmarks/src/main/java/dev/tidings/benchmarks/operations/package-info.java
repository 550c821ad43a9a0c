/** What operators do, through the API and through the command line. */
@NullMarked
package dev.tidings.benchmarks.operations;

import org.jspecify.annotations.NullMarked;
