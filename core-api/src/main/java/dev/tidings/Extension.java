package dev.tidings;

import dev.tidings.contracts.ContractId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Takes part in the work of one bus, as metrics, tracing, the outbox and the inbox do. Add one with
 * {@link Tidings.Builder#extension}. Its methods are called on many threads, and do nothing unless
 * overridden.
 */
public interface Extension {
  /**
   * Learns that the bus has connected. No subscriber has started yet. Throwing stops the bus from
   * starting.
   */
  default void start(Bus bus) {}

  /** Learns that the bus is closing. Its handlers have finished, and it can still publish. */
  default void stop() {}

  /** May add headers to a message, on the publisher's thread. */
  default void addHeaders(Map<String, String> headers) {}

  /**
   * Learns that a message is on its way to the broker. What is attached to the outcome runs on a
   * broker client's I/O thread, and must not block.
   */
  default void sending(Outbound message, CompletionStage<Receipt> outcome) {}

  /** Wraps one call of a handler, on its thread. The first extension added is the outermost. */
  default void handle(HandlerCall call, Invocation handler) throws Throwable {
    handler.proceed();
  }

  /**
   * Learns of a message's fate other than being handled. It must be quick.
   *
   * @param group null for a broadcast
   */
  default void noted(Fate fate, @Nullable String group, String channel, Metadata message) {}

  /** May change the wait before a retry. Zero is allowed. */
  default Duration retryDelay(Duration planned) {
    return planned;
  }

  /** Gives parts to show among the bus's connections. It must not block. */
  default List<Health.Part> health() {
    return List.of();
  }

  /** Whether it has nothing left to publish. The test kit asks, so it may block briefly. */
  default boolean isIdle() {
    return true;
  }

  /** What can become of a message, apart from being handled. */
  enum Fate {
    /** A filter rejected it, or no handler takes its contract. */
    SKIPPED,
    /** A retry was arranged. */
    RETRIED,
    /** It was parked. */
    DEAD_LETTERED
  }

  /** The handler, and the extensions that stand inside this one. */
  interface Invocation {
    /** Runs them. */
    void proceed() throws Throwable;
  }

  /**
   * One call of a handler.
   *
   * @param group its group; null for a broadcast
   * @param channel the channel
   * @param handler its name
   * @param delivery what it is given
   * @param once whether it must not take effect twice for one message: its subscriber says
   *     {@code inbox = true}, and this is not a replay that asked to be handled again
   * @param inbox whether its subscriber says {@code inbox = true}
   */
  record HandlerCall(
      @Nullable String group,
      String channel,
      String handler,
      Delivery delivery,
      boolean inbox,
      boolean once) {}

  /**
   * A message that has passed validation, in a form that suits any broker.
   *
   * @param receipt its id, topic and time
   * @param source the publishing service
   * @param contract its contract, if it has one
   * @param text whether the body is text rather than JSON
   * @param headers the publisher's headers, and those that extensions added
   * @param body the payload in UTF-8, which nobody changes
   * @param key the values of its {@link Key} fields, for a message that goes to an outbox and has
   *     any
   */
  @SuppressWarnings("ArrayRecordComponent") // Copying every body would cost more than it protects.
  record Outbound(
      Receipt receipt,
      String source,
      @Nullable ContractId contract,
      boolean text,
      Map<String, String> headers,
      byte[] body,
      @Nullable String key) {
    /** Gives the first word of its topic. */
    public String channel() {
      int dot = receipt.topic().indexOf('.');
      return dot < 0 ? receipt.topic() : receipt.topic().substring(0, dot);
    }
  }

  /** The bus, as an extension sees it. */
  interface Bus {
    /** Gives the setting {@code service}. */
    String service();

    /** Gives the setting {@code inbox.memory}. */
    Duration inboxMemory();

    /**
     * Whether the registry has called this version deprecated or retired. Cheap enough to ask for
     * each message.
     */
    boolean isDeprecated(String contract, String version);

    /**
     * Publishes a message as it stands. It never blocks, so the caller must bound how much it has
     * unconfirmed.
     */
    CompletableFuture<Receipt> send(Outbound message);

    /** Whether every publish has its outcome, and the callbacks on its future have returned. */
    boolean isIdle();
  }

  /** The extension that serves {@code @Publisher(outbox = true)}. */
  interface Outbox extends Extension {
    /** Stores messages in the calling thread's transaction, or throws if there is none. */
    void store(List<Outbound> messages);
  }

  /** Marks the extension that serves {@code @Subscriber(inbox = true)}, through {@link #handle}. */
  interface Inbox extends Extension {}
}
