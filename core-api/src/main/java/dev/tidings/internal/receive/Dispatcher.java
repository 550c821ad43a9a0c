package dev.tidings.internal.receive;

import dev.tidings.internal.handler.Team;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Threads;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Gives a team's jobs to its workers, whichever channel they came from. */
abstract class Dispatcher {
  private record Task(Job job, Runnable work) implements Runnable {
    @Override
    public void run() {
      work.run();
    }
  }

  private final ThreadPoolExecutor workers;

  Dispatcher(Team team) {
    workers = new ThreadPoolExecutor(
        team.concurrency(),
        team.concurrency(),
        1,
        TimeUnit.MINUTES,
        new LinkedBlockingQueue<>(),
        Threads.named("tidings-" + team.name()),
        new ThreadPoolExecutor.DiscardPolicy());
    workers.allowCoreThreadTimeOut(true);
  }

  static Dispatcher of(Team team) {
    return team.ordered() ? new OrderedDispatcher(team) : new UnorderedDispatcher(team);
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
