package dev.tidings.internal.receive;

import dev.tidings.Metadata;
import dev.tidings.Receipt;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.publish.Publishing;
import dev.tidings.spi.Group;
import dev.tidings.spi.Message;
import dev.tidings.spi.Target;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a group's retries and dead letters, and keeps at it for as long as the original is held.
 */
final class Parking {
  private static final Logger LOG = LoggerFactory.getLogger(Parking.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Group group;
  private final Link link;
  private final Publishing publishing;
  private final Threads threads;

  Parking(Group group, Link link, Publishing publishing, Threads threads) {
    this.group = group;
    this.link = link;
    this.publishing = publishing;
    this.threads = threads;
  }

  CompletableFuture<Receipt> retry(Job job, Metadata of, Message copy, Duration delay) {
    return send(job, of, copy, new Target.Backlog(group, delay), new CompletableFuture<>());
  }

  CompletableFuture<Receipt> bury(Job job, Metadata of, Message copy) {
    return send(job, of, copy, new Target.Dead(group), new CompletableFuture<>());
  }

  /** The result fails only once the tap has closed, and so the broker has the original back. */
  private CompletableFuture<Receipt> send(
      Job job, Metadata of, Message copy, Target target, CompletableFuture<Receipt> result) {
    if (job.tap.isClosed()) {
      result.completeExceptionally(
          new IllegalStateException("the original has gone back to the broker"));
      return result;
    }
    // Sending again after a timeout would only repeat a copy that a blocked broker is yet to read.
    var unused = publishing
        .lane(link, target)
        .sendCopy(copy, of, () -> !job.tap.isClosed())
        .whenComplete((receipt, error) -> {
          if (error == null) {
            result.complete(receipt);
          } else {
            LOG.error(
                "A retry or dead letter of {} could not be stored, so its original stays unacknowledged. {}",
                group,
                error.getMessage());
            threads.after(PAUSE, () -> {
              var unusedSame = send(job, of, copy, target, result);
            });
          }
        });
    return result;
  }
}
