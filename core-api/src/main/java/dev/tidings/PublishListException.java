package dev.tidings;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Not every item of a list was stored. */
public final class PublishListException extends TidingsException {
  private final List<Outcome> outcomes;

  /** Makes one from the outcome of each item, and the index of the failure that matters most. */
  public PublishListException(List<Outcome> outcomes, int culprit) {
    super(
        outcomes.stream().filter(outcome -> outcome.receipt() != null).count() + " of "
            + outcomes.size() + " messages were confirmed. Item " + culprit + ": "
            + requireNonNull(outcomes.get(culprit).failure()).getMessage(),
        outcomes.get(culprit).failure());
    this.outcomes = List.copyOf(outcomes);
  }

  /** Gives an outcome for each item, in the list's order. */
  public List<Outcome> outcomes() {
    return outcomes;
  }

  /**
   * What became of one item. One of the two is null.
   *
   * @param receipt the broker's confirmation
   * @param failure an {@link InvalidMessageException} or a {@link PublishException}
   */
  public record Outcome(@Nullable Receipt receipt, @Nullable TidingsException failure) {}
}
