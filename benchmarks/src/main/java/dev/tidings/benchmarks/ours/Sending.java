package dev.tidings.benchmarks.ours;

import dev.tidings.Receipt;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The ways to publish, which each work's {@code @Publisher} interface inherits. */
public interface Sending<T> {
  /** Publishes and waits. */
  void send(T payload);

  /** Publishes without waiting. */
  CompletableFuture<Receipt> sendAsync(T payload);

  /** Publishes a list and waits. */
  void sendAll(List<T> payloads);
}
