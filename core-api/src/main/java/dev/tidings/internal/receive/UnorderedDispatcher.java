package dev.tidings.internal.receive;

import dev.tidings.internal.handler.SubscriberDefinition;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs jobs as workers come free, and leaves retries to the broker. */
final class UnorderedDispatcher extends Dispatcher {
  UnorderedDispatcher(SubscriberDefinition subscriber) {
    super(subscriber);
  }

  @Override
  void dispatch(Job job, Pipeline pipeline) {
    submit(job, () -> {
      if (job.tap.begin(job)) {
        long start = System.nanoTime();
        CompletableFuture<List<Pipeline.Retry>> attempt =
            pipeline.run(job, pipeline.prepare(job, job.received.message()));
        job.busyNanos = System.nanoTime() - start;
        pipeline.settleAfter(
            job, attempt.thenCompose(retries -> pipeline.handToBroker(job, retries)));
      }
    });
  }

  @Override
  void purge() {
    dropReleasedTasks();
  }
}
