package dev.tidings.benchmarks.harness;

/**
 * How long to measure.
 *
 * @param rounds how many count
 * @param roundMillis how long one lasts; each entrant gets the number of messages that fills it
 * @param warmUpMillis the most that an entrant warms up for, if its compiler is not done sooner
 */
public record Effort(int rounds, int roundMillis, int warmUpMillis) {}
