package dev.tidings;

import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A selection from history. Immutable: each narrowing gives a new one.
 *
 * <p>Running it streams what was stored when it began, and then returns. The messages of a channel
 * come in the order in which the broker stored them, and channels are merged by time.
 */
public interface Replay {
  /** Keeps the messages whose own time is this or later. */
  Replay from(Instant time);

  /** Keeps the messages whose own time is before this. */
  Replay to(Instant time);

  /** Keeps the messages of these contracts. */
  Replay contracts(String... names);

  /** Keeps the messages that a content filter accepts. */
  Replay where(String filter);

  /**
   * Has handlers with an inbox take effect again, even for messages that they have handled before.
   */
  Replay again();

  /** Has the run report how far it has come: once before the first message, and then as it goes. */
  Replay onProgress(Consumer<Progress> listener);

  /**
   * Runs a handler on this thread for each message that it can take.
   *
   * @param type a {@link Contract} class, {@code String} or {@code JsonNode}
   * @throws TidingsException if the handler throws, naming the message at which the replay stopped
   */
  <T> Progress forEach(Class<T> type, Topic.DeliveryHandler<? super T> handler);

  /**
   * Like {@link #forEach}, for the handlers and upcasters of {@link Subscriber} objects. Their
   * groups are not touched.
   */
  Progress run(Object... subscribers);

  /**
   * Sends the messages, with their ids, to one existing group and no other. Refused if the group is
   * ordered.
   */
  Progress into(String group);

  /**
   * Like {@link #into}, accepting that an ordered group will get old messages after newer ones of
   * the same key.
   */
  Progress intoOrdered(String group);

  /**
   * How far a replay has come.
   *
   * @param read messages looked at
   * @param replayed messages handled or sent
   * @param unreadable selected messages that a local handler could not be given; each is logged
   * @param reached the time of the last message looked at
   * @param incompleteBefore where the history begins, if the range starts before that
   */
  record Progress(
      long read,
      long replayed,
      long unreadable,
      @Nullable Instant reached,
      @Nullable Instant incompleteBefore) {}
}
