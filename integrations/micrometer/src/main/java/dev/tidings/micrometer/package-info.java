/** Metrics and traces, through Micrometer. */
@NullMarked
package dev.tidings.micrometer;

import org.jspecify.annotations.NullMarked;
