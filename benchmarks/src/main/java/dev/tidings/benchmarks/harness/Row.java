package dev.tidings.benchmarks.harness;

import dev.tidings.benchmarks.work.Measure;

/**
 * One comparison. The rows of a list are measured together, so an entrant may stand in several.
 *
 * @param name the work
 * @param target the least ratio that we want; zero where it is only reported
 */
public record Row(String name, Measure measure, Entrant ours, Entrant theirs, double target) {}
