package dev.tidings.internal.group;

import dev.tidings.TidingsException;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.publish.Publishing;
import dev.tidings.internal.settings.Settings;
import dev.tidings.spi.Group;
import java.util.List;
import java.util.Set;

/** One group's queue on one channel, and the ways to reach it. */
record Site(
    String name,
    String channel,
    Settings settings,
    Contracts contracts,
    Links links,
    Publishing publishing) {

  Group group() {
    return group(false, Set.of());
  }

  Group group(boolean ordered, Set<String> patterns) {
    return settings.group(
        name,
        channel,
        ordered,
        patterns,
        ordered ? Set.of() : Set.copyOf(settings.retryDelays(name)));
  }

  /** Gives the brokers that the group consumes from: one, except while a channel moves. */
  List<Link> brokers() {
    return links.consuming(channel);
  }

  TidingsException missing() {
    return new TidingsException(this + " does not exist");
  }

  @Override
  public String toString() {
    return "Group " + name + " on channel " + channel;
  }
}
