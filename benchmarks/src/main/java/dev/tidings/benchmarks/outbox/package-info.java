/** How fast the outbox's rows reach the broker. */
@NullMarked
package dev.tidings.benchmarks.outbox;

import org.jspecify.annotations.NullMarked;
