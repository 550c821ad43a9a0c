package dev.tidings.internal.receive;

import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Threads;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Gives a subscriber's jobs to its workers, whichever channel they came from. */
abstract class Dispatcher {
  private record Task(Job job, Runnable work) implements Runnable {
    @Override
    public void run() {
      work.run();
    }
  }

  private final ThreadPoolExecutor workers;

  Dispatcher(SubscriberDefinition subscriber) {
    workers = new ThreadPoolExecutor(
        subscriber.concurrency(),
        subscriber.concurrency(),
        1,
        TimeUnit.MINUTES,
        new LinkedBlockingQueue<>(),
        Threads.named("tidings-" + subscriber.name()),
        new ThreadPoolExecutor.DiscardPolicy());
    workers.allowCoreThreadTimeOut(true);
  }

  static Dispatcher of(SubscriberDefinition subscriber) {
    return subscriber.ordered()
        ? new OrderedDispatcher(subscriber)
        : new UnorderedDispatcher(subscriber);
  }

  /** Has a job handled and settled. Called in order of arrival. */
  abstract void dispatch(Job job, Pipeline pipeline);

  /** Forgets released jobs, which would otherwise pile up behind a stuck handler. */
  abstract void purge();

  final void submit(Job job, Runnable work) {
    workers.execute(new Task(job, work));
  }

  final void dropReleasedTasks() {
    workers
        .getQueue()
        .removeIf(task -> task instanceof Task queued && queued.job().tap.isReleased(queued.job()));
  }

  /** Waits until the deadline for running handlers, then interrupts them. */
  final void close(Deadline deadline) {
    workers.shutdown();
    try {
      workers.awaitTermination(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    workers.shutdownNow();
  }
}
