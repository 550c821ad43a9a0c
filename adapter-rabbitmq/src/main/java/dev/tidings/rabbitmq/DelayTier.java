package dev.tidings.rabbitmq;

import dev.tidings.spi.Group;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of a group's retry queues. A message expires at its own delay, but only once it is at the
 * head, so delays are spread over a fixed ladder of queues. Being fixed, their names are known
 * without listing queues, which AMQP cannot do.
 *
 * @param label what the queue's name ends in
 * @param longest the longest delay that it takes
 */
record DelayTier(String label, Duration longest) {
  static final List<DelayTier> LADDER = Stream.of(
          IntStream.of(100, 250, 500).mapToObj(n -> new DelayTier(n + "ms", Duration.ofMillis(n))),
          IntStream.of(1, 2, 5, 10, 30)
              .mapToObj(n -> new DelayTier(n + "s", Duration.ofSeconds(n))),
          IntStream.of(1, 2, 5, 10, 30)
              .mapToObj(n -> new DelayTier(n + "m", Duration.ofMinutes(n))),
          IntStream.of(1, 3, 6, 12, 24).mapToObj(n -> new DelayTier(n + "h", Duration.ofHours(n))))
      .flatMap(tiers -> tiers)
      .toList();

  static DelayTier of(Duration delay) {
    return LADDER.stream()
        .filter(tier -> delay.compareTo(tier.longest) <= 0)
        .findFirst()
        .orElseThrow();
  }

  String key() {
    return "retry." + label;
  }

  String queue(Group group) {
    return Layout.name(group, key());
  }
}
