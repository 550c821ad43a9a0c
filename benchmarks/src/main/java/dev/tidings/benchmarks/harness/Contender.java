package dev.tidings.benchmarks.harness;

import dev.tidings.conformance.rig.TestBroker;

/** Tidings or a peer, connected and ready to do a row's work again and again. */
public interface Contender {
  /**
   * Does the work once, and gives the figure.
   *
   * @throws Exception if any message is unaccounted for, so that no figure comes of it
   */
  double round(int messages) throws Exception;

  /** Disconnects. */
  void stop() throws Exception;

  /** Starts a contender. */
  interface Starter {
    /** Connects, keeping to a channel that nobody else has. */
    Contender start(TestBroker broker, String channel) throws Exception;
  }
}
