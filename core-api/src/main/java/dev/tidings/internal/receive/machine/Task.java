package dev.tidings.internal.receive.machine;

import org.jspecify.annotations.Nullable;

/** One piece of work for a worker thread: reading a job's key, or an attempt at its handlers. */
public final class Task {
  final Consumer consumer;
  final Job job;
  final boolean reading;
  final @Nullable Failed retry;
  final long startedAt;

  /** Whether the operator has been warned of it. */
  boolean reported;

  boolean interrupted;
  boolean timedOut;

  Task(Consumer consumer, Job job, boolean reading, @Nullable Failed retry, long startedAt) {
    this.consumer = consumer;
    this.job = job;
    this.reading = reading;
    this.retry = retry;
    this.startedAt = startedAt;
  }

  /** Returns its job. */
  public Job job() {
    return job;
  }

  /** Whether it only reads the key. */
  public boolean reading() {
    return reading;
  }

  /** Returns the failure that it tries again in place; null for the message as it arrived. */
  public @Nullable Failed retry() {
    return retry;
  }

  /** Whether that failure counts as an attempt. */
  public boolean spent() {
    return retry != null && retry.spent;
  }
}
