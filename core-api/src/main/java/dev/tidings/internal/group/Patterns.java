package dev.tidings.internal.group;

import dev.tidings.internal.topic.TopicPattern;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a group is owed, on a broker that puts the whole channel in the group's queue. A
 * forgotten pattern still covers what was published before then. Its entry is a stored format: the
 * time in milliseconds, a hyphen and the pattern.
 */
public final class Patterns {
  /** A message with no time is taken to have waited this long. */
  private static final Duration ASSUMED_AGE = Duration.ofDays(1);

  private record Owed(TopicPattern pattern, Instant until) {}

  private final List<Owed> owed;

  private Patterns(List<Owed> owed) {
    this.owed = owed;
  }

  /** Reads them. Empty where everything in the queue is owed. */
  public static Optional<Patterns> read(Connection connection, Group group) throws BrokerException {
    Optional<Set<String>> current = connection.record(group, Group.PATTERNS, Set.of(), Set.of());
    if (current.isEmpty()) {
      return Optional.empty();
    }
    List<Owed> owed = new ArrayList<>();
    current.get().forEach(text -> owed.add(new Owed(TopicPattern.parse(text), Instant.MAX)));
    for (String entry :
        connection.record(group, Group.FORGOTTEN, Set.of(), Set.of()).orElse(Set.of())) {
      String[] parts = entry.split("-", 2);
      owed.add(new Owed(
          TopicPattern.parse(parts[parts.length - 1]),
          Instant.ofEpochMilli(Long.parseLong(parts[0]))));
    }
    return Optional.of(new Patterns(owed));
  }

  /** Ends one of a group's patterns, on any broker. */
  public static void forget(Connection connection, Group group, String pattern)
      throws BrokerException {
    Optional<Set<String>> current = connection.record(group, Group.PATTERNS, Set.of(), Set.of());
    if (current.isPresent()) {
      if (!current.get().contains(pattern)) {
        throw BrokerException.noPattern(pattern, current.get());
      }
      connection.record(
          group, Group.FORGOTTEN, Set.of(Instant.now().toEpochMilli() + "-" + pattern), Set.of());
    }
    connection.record(group, Group.PATTERNS, Set.of(), Set.of(pattern));
  }

  /** Whether a message of this topic and time is owed. */
  public boolean cover(String topic, @Nullable Instant published) {
    Instant time = published != null ? published : Instant.now().minus(ASSUMED_AGE);
    return owed.stream()
        .anyMatch(each -> !time.isAfter(each.until()) && each.pattern().matches(topic));
  }
}
