package dev.tidings;

/** One arrival of a message at a handler. */
public interface Delivery extends Metadata {
  /** 1 the first time, and one more for each retry after a failure. */
  int attempt();

  /**
   * Whether the broker says that it has handed this message out before. A duplicate can come
   * without it.
   */
  boolean redelivered();

  /**
   * Whether the payload passed a schema. False for an untyped handler when the message's schema is
   * not at hand.
   */
  boolean validated();

  /**
   * Whether this broadcast handler may have missed messages since its last one, by a reconnect or a
   * pause.
   */
  boolean afterGap();

  /** Whether it comes from the channel's history rather than live. */
  boolean replay();
}
