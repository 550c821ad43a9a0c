/** Shows history at scale. */
@NullMarked
package dev.tidings.benchmarks.history;

import org.jspecify.annotations.NullMarked;
