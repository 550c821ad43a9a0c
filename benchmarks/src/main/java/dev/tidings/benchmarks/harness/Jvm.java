package dev.tidings.benchmarks.harness;

/**
 * A framework's JVM. Sharing one would let each framework's types slow the others' compiled code.
 */
public enum Jvm {
  TIDINGS,
  RAW,
  SPRING,
  CLOUD_STREAM
}
