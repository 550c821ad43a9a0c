/** Encoding and decoding with no broker, measured by JMH. */
@NullMarked
package dev.tidings.benchmarks.codec;

import org.jspecify.annotations.NullMarked;
