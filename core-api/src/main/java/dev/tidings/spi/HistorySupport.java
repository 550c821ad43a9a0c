package dev.tidings.spi;

/** Optional: implemented by a {@link Connection} whose broker can keep a channel's history. */
public interface HistorySupport {
  /** Returns the place of a channel's history, without asking the broker. */
  Archive archive(Channel channel);
}
