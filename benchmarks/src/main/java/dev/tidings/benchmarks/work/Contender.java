package dev.tidings.benchmarks.work;

import java.util.Map;

/**
 * Tidings or a peer, connected and ready to do its work again and again. It has a public
 * constructor that takes a {@link Setup}.
 */
public interface Contender {
  /**
   * Does the work once, and gives the figures.
   *
   * @throws Exception if any message is unaccounted for, so that no figure comes of it
   */
  Map<Measure, Double> round(int messages) throws Exception;

  /** Disconnects. */
  default void stop() throws Exception {}
}
