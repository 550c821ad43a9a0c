/**
 * The tests that every adapter passes. To run them on a broker, implement
 * {@link dev.tidings.tck.BrokerFixture}.
 */
@NullMarked
package dev.tidings.tck;

import org.jspecify.annotations.NullMarked;
