package dev.tidings.spring;

import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Runs the subscribers. In the default phase they start last, when every bean is ready, and are
 * drained first, before any bean is stopped or destroyed.
 */
final class SubscriberLifecycle implements SmartLifecycle {
  private final Tidings bus;
  private final SubscriberBeans beans;
  private @Nullable Subscription subscription;
  private volatile boolean running;

  SubscriberLifecycle(Tidings bus, SubscriberBeans beans) {
    this.bus = bus;
    this.beans = beans;
  }

  @Override
  public synchronized void start() {
    Object[] instances = beans.instances();
    if (Arrays.stream(instances)
        .anyMatch(bean -> bean.getClass().isAnnotationPresent(Subscriber.class))) {
      subscription = bus.subscribe(instances);
    }
    running = true;
  }

  @Override
  public synchronized void stop() {
    running = false;
    if (subscription != null) {
      subscription.close();
      subscription = null;
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }
}
