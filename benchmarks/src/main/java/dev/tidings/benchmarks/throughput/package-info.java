/** Asynchronous publishing to a handler, with an outcome for each message. */
@NullMarked
package dev.tidings.benchmarks.throughput;

import org.jspecify.annotations.NullMarked;
