package dev.tidings.conformance.rig;

import java.time.Duration;

/**
 * How a broker differs from a stock one. All of these combine on one broker.
 *
 * @param users whether clients must log in as one of the {@link User}s
 * @param tls whether every {@link Listener} is open, beside the plain one
 * @param consumerTimeout how long RabbitMQ lets a delivery stay unacknowledged; Artemis has no such
 *     limit
 * @param heapMegabytes the heap of Artemis, which pages once messages fill half of it; RabbitMQ has
 *     no fixed heap
 */
public record Options(boolean users, boolean tls, Duration consumerTimeout, int heapMegabytes) {
  /** Returns the options of a stock broker: no users, no TLS, 30 minutes and 1 GB. */
  public static Options defaults() {
    return new Options(false, false, Duration.ofMinutes(30), 1024);
  }

  /** Makes clients log in as one of the {@link User}s. */
  public Options withUsers() {
    return new Options(true, tls, consumerTimeout, heapMegabytes);
  }

  /** Opens the TLS {@link Listener}s. */
  public Options withTls() {
    return new Options(users, true, consumerTimeout, heapMegabytes);
  }

  /** Sets RabbitMQ's consumer timeout, and has it checked often enough to strike on time. */
  public Options withConsumerTimeout(Duration timeout) {
    return new Options(users, tls, timeout, heapMegabytes);
  }

  /** Sets the heap of Artemis. */
  public Options withHeapMegabytes(int megabytes) {
    return new Options(users, tls, consumerTimeout, megabytes);
  }
}
