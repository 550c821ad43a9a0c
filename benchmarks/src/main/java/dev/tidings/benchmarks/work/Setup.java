package dev.tidings.benchmarks.work;

import java.net.URI;

/**
 * What a contender is started with.
 *
 * @param url the broker, on loopback
 * @param channel a name for its exchange or address, which nobody else has
 */
public record Setup(String url, String channel, Work work) {
  /** Gives the name of one of its groups. */
  public String group(int number) {
    return channel + "-" + number;
  }

  /** Gives the broker's port. */
  public int port() {
    return URI.create(url).getPort();
  }
}
