package dev.tidings.internal.receive.machine;

import dev.tidings.spi.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ReceiveMachine} asks of its driver. Those for one consumer are carried out in
 * order, and each comment names the event that answers.
 */
public sealed interface Effect {
  /** An effect on one consumer's receiver, or on its group. */
  sealed interface OnBroker extends Effect {
    /** Returns the consumer. */
    Consumer consumer();
  }

  /** Opens a receiver: {@code opened} or {@code lost}. */
  record Open(Consumer consumer, int generation, Window window) implements OnBroker {}

  /** Changes the window: {@code resized}. */
  record Resize(Consumer consumer, Window window) implements OnBroker {}

  /** Gives all deliveries back but some: {@code gaveBack}. */
  record GiveBack(Consumer consumer, List<Job> keep) implements OnBroker {}

  /** Acknowledges deliveries. */
  record Acknowledge(Consumer consumer, List<Job> jobs) implements OnBroker {}

  /** Asks whether this instance still has the turn: {@code pinged}. */
  record Ping(Consumer consumer, long at) implements OnBroker {}

  /** Closes the receiver, for a fault if there is a cause: {@code closed}. */
  record Close(Consumer consumer, @Nullable String cause) implements OnBroker {}

  /** Reports a retry and, unless it is in place, has the broker hold it: {@code stored}. */
  record Retry(Consumer consumer, Job job, Failed failure, long delay, boolean inPlace)
      implements OnBroker {}

  /** Has the broker hold a retry for longer, untried: {@code stored}. */
  record Defer(Consumer consumer, Job job, long delay) implements OnBroker {}

  /** Stores a dead letter, with no failure for one that kills the process: {@code stored}. */
  record Park(Consumer consumer, Job job, @Nullable Failed failure) implements OnBroker {}

  /** Reports a failure of a broadcast. */
  record Report(Consumer consumer, Job job, Failed failure) implements OnBroker {}

  /**
   * Records on the broker that a suspect starts: {@code recorded}. If it is exclusive, or has been
   * started before, the bus's other subscribers are stopped first.
   */
  record RecordStart(Job job, boolean exclusive) implements Effect {}

  /** Lets the other subscribers go on, and erases a harmless suspect's record: {@code erased}. */
  record EndIsolation(Job job, boolean harmless) implements Effect {}

  /** Runs a task: {@code returned}, and then {@code read} or {@code finished}. */
  record Run(Task task) implements Effect {}

  /** Warns of a task that has been running for long. */
  record Warn(Task task) implements Effect {}

  /** Interrupts a task and, if it has timed out, ends it: {@code read} or {@code finished}. */
  record Interrupt(Task task, boolean timedOut) implements Effect {}

  /** Moves a message from the heap to a file. */
  record Spool(Job job) implements Effect {}

  /** Frees messages that have gone back to the broker. */
  record Discard(List<Job> jobs) implements Effect {}

  /** Sets a timer: {@code tick}. */
  record Wake(long at) implements Effect {}
}
