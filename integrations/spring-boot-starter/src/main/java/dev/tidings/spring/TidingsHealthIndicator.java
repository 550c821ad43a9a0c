package dev.tidings.spring;

import dev.tidings.Tidings;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Down while a part of the bus is, and out of service while the subscribers are not running. */
final class TidingsHealthIndicator implements HealthIndicator {
  private final Tidings bus;
  private final SubscriberLifecycle subscribers;

  TidingsHealthIndicator(Tidings bus, SubscriberLifecycle subscribers) {
    this.bus = bus;
    this.subscribers = subscribers;
  }

  @Override
  public Health health() {
    dev.tidings.Health now = bus.health();
    Health.Builder health =
        !now.up() ? Health.down() : subscribers.isRunning() ? Health.up() : Health.outOfService();
    return health
        .withDetail("connections", describe(now.connections()))
        .withDetail("subscriptions", describe(now.subscriptions()))
        .build();
  }

  private static List<String> describe(List<dev.tidings.Health.Part> parts) {
    return parts.stream()
        .map(part -> part.name() + " is " + part.state() + ": " + part.detail())
        .toList();
  }
}
