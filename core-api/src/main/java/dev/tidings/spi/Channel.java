package dev.tidings.spi;

import java.util.OptionalInt;

/**
 * The place for all topics with one first word.
 *
 * @param name that word
 * @param prefix what the name of each broker object starts with: a namespace and a dot, or nothing
 * @param address the exchange or address: the prefix and the name, unless mapped to an existing one
 * @param fanout whether an exchange is of type fanout rather than topic
 * @param declare whether Tidings may create broker objects for it
 * @param text whether JMS consumers are to get text messages rather than bytes
 * @param prefetchMax the most unacknowledged messages that the broker allows, if the user has said
 */
public record Channel(
    String name,
    String prefix,
    String address,
    boolean fanout,
    boolean declare,
    boolean text,
    OptionalInt prefetchMax)
    implements Target {
  @Override
  public String toString() {
    return "channel " + name;
  }

  /** Returns the usual name for a broker object that Tidings keeps for this channel. */
  public String objectName(String part) {
    return prefix + "tidings." + name + "." + part;
  }
}
