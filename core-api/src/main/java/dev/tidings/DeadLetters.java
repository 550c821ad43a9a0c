package dev.tidings;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A selection of one group's dead letters. Immutable: each narrowing gives a new one. Every
 * operation streams through the dead letters that exist when it starts, oldest first. For a dry
 * run, call {@link #count()} or {@link #forEach}.
 */
public interface DeadLetters {
  /** Keeps those with one of these message ids. */
  DeadLetters withId(String... ids);

  /**
   * Keeps those with this {@link DeadLetter#cause()}. An exception may be given by its simple name.
   */
  DeadLetters withCause(String cause);

  /** Keeps those of this contract. */
  DeadLetters withContract(String name);

  /** Keeps those parked at or after this time. */
  DeadLetters from(Instant time);

  /** Keeps those parked before this time. */
  DeadLetters to(Instant time);

  /** Has {@link #redrive()} and {@link #discard()} take no more than so many a second. */
  DeadLetters atRate(double perSecond);

  /** Has operations report how far they have come. */
  DeadLetters onProgress(Consumer<Progress> listener);

  /** Shows each to the action, and changes nothing. */
  void forEach(Consumer<? super DeadLetter> action);

  /** Counts them by contract and cause, the commonest first, and changes nothing. */
  List<Tally> tally();

  /** Counts them, and changes nothing. */
  default long count() {
    return tally().stream().mapToLong(Tally::count).sum();
  }

  /**
   * Sends them back to this group alone, with their ids, for the handlers that have not succeeded.
   * Each is removed only once its copy is in the group's queue, so stopping half-way can repeat a
   * message but not lose one.
   *
   * @return how many were sent back
   */
  long redrive();

  /**
   * Deletes them.
   *
   * @return how many were deleted
   */
  long discard();

  /**
   * The dead letters of one contract and cause.
   *
   * @param contract the messages' type; null if they have none
   * @param cause their {@link DeadLetter#cause()}
   * @param count how many there are
   */
  record Tally(@Nullable String contract, String cause, long count) {}

  /**
   * How far an operation has come.
   *
   * @param read dead letters looked at
   * @param selected those among them that the selection holds
   */
  record Progress(long read, long selected) {}
}
