/** Each broker's own client, tuned by hand. */
@NullMarked
package dev.tidings.benchmarks.raw;

import org.jspecify.annotations.NullMarked;
