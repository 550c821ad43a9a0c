/**
 * Real brokers as child processes on loopback, and ways to break them. Tests, benchmarks and fault
 * runs share it; it does not use Tidings.
 */
@NullMarked
package dev.tidings.conformance.rig;

import org.jspecify.annotations.NullMarked;
