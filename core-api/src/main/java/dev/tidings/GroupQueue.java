package dev.tidings;

import java.util.List;
import java.util.Optional;

/**
 * One group's queue on one channel. Each call asks the broker, and throws
 * {@link BrokerUnavailableException} if it is away, or {@link TidingsException} if it refuses or
 * the group does not exist.
 */
public interface GroupQueue {
  /** Creates the group if need be, and makes it owed the topics of these patterns from now on. */
  void create(String... patterns);

  /** Like {@link #create}, for an ordered group. */
  void createOrdered(String... patterns);

  /**
   * Gives what an operator must create in place of {@link #create}, in the broker's own format:
   * definitions for RabbitMQ to import, or a part of Artemis's {@code broker.xml}. It changes
   * nothing.
   */
  String definitions(boolean ordered, String... patterns);

  /**
   * Stops collecting a pattern's topics. An instance that still subscribes to it adds it again
   * within a minute.
   */
  void forget(String pattern);

  /** Counts what the group has not finished. Empty if there is no such group. */
  Optional<Status> status();

  /**
   * Removes the group with its retries and dead letters. Refused while an instance is attached.
   *
   * @param discard whether to go ahead even though the group is not drained
   */
  void delete(boolean discard);

  /** Selects all of the group's dead letters. */
  DeadLetters deadLetters();

  /**
   * What a group has not finished.
   *
   * @param backlog messages waiting to be handled or retried, as far as the broker shows them
   * @param deadLetters dead letters
   * @param consumers instances attached
   * @param unseen what the broker does not show, so that the figures may be too low
   */
  record Status(long backlog, long deadLetters, int consumers, List<String> unseen) {
    /** Copies the list. */
    public Status {
      unseen = List.copyOf(unseen);
    }

    /** Whether it is certain that nothing is left. */
    public boolean drained() {
      return backlog == 0 && deadLetters == 0 && unseen.isEmpty();
    }
  }
}
