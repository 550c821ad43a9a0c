package dev.tidings;

import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Takes part in the work of one bus, as metrics and tracing do. Add one with
 * {@link Tidings.Builder#extension}.
 *
 * <p>It has three parts: the interceptors {@link #publish} and {@link #handle}, which can fail a
 * message, and a listener ({@link #onSend}, {@link #onOutcome}), which cannot: what the listener
 * throws is logged. All methods are called on many threads, in the order in which the extensions
 * were added, and do nothing unless overridden.
 */
public interface Extension {
  /**
   * Called once the bus has connected, before any subscriber starts. Throwing stops the bus from
   * starting.
   */
  default void start(Bus bus) {}

  /** Called when the bus closes. Its handlers have finished, and it can still publish. */
  default void stop() {}

  /**
   * Intercepts a valid message on its publisher's thread, before it is sent or put in an outbox. It
   * may change the headers. Throwing refuses the message: the publisher gets an
   * {@link InvalidMessageException} with that cause, and no item of the same list is sent.
   */
  default void publish(PublishCall call) {}

  /**
   * Intercepts one call of a handler, on its thread. The first extension added is the outermost.
   * Throwing fails the attempt, and returning without {@code proceed} counts as a success.
   */
  default void handle(HandlerCall call, Invocation handler) throws Throwable {
    handler.proceed();
  }

  /**
   * Called when a message leaves for the broker. For a message in an outbox, that is when the relay
   * sends it.
   *
   * @param confirmation completes with the broker's answer. What is attached to it runs on a thread
   *     that all publishers need, and must not block
   */
  default void onSend(OutgoingMessage message, CompletionStage<Receipt> confirmation) {}

  /** Called when a received message is skipped, retried or dead-lettered. It must not block. */
  default void onOutcome(Outcome outcome) {}

  /**
   * Returns entries for SLF4J's MDC. They are set while a handler has this message, and round each
   * line that Tidings logs about it. The message may be unreadable, and may lack any header.
   */
  default Map<String, String> logContext(Metadata message) {
    return Map.of();
  }

  /** The bus, as an extension sees it. */
  interface Bus {
    /** Returns the setting {@code service}. */
    String service();

    /**
     * Returns the kind of broker that a channel is published to, by OpenTelemetry's name for it:
     * {@code rabbitmq} or {@code activemq}.
     */
    String messagingSystem(String channel);

    /**
     * Returns whether the registry has called this version deprecated or retired. It is cheap
     * enough to ask for each message.
     */
    boolean isDeprecated(String contract, String version);
  }

  /** A message that this bus publishes. */
  interface OutgoingMessage extends Metadata {
    @Override
    String topic();

    @Override
    String type();

    @Override
    String source();

    /** Returns the first word of its topic. */
    String channel();

    /** Returns the JSON or text that is sent. Each call decodes it again. */
    String body();
  }

  /** A message that is about to be published. */
  interface PublishCall extends OutgoingMessage {
    /** Returns the object that the publisher passed. Changing it does not change the message. */
    Object payload();

    /** Returns the headers, which may be changed until {@link Extension#publish} returns. */
    @Override
    Map<String, String> headers();
  }

  /** One call of a handler. */
  interface HandlerCall {
    /** Returns the handler's group, or null for a broadcast. */
    @Nullable
    String group();

    /** Returns the channel that the message came on. */
    String channel();

    /** Returns the handler's name. */
    String handler();

    /** Returns the message's metadata. */
    Delivery delivery();
  }

  /** The handler, and the extensions that were added after this one. */
  @FunctionalInterface
  interface Invocation {
    /**
     * Runs them on this thread. Returns the stage that the handler returned, or else one that is
     * complete. The attempt ends with that stage.
     */
    CompletionStage<?> proceed() throws Throwable;
  }

  /** What became of a received message that was not handled. */
  interface Outcome {
    /** Returns what became of it. */
    Kind kind();

    /** Returns the group that received it, or null for a broadcast. */
    @Nullable
    String group();

    /** Returns the channel that it came on. */
    String channel();

    /** Returns its metadata. */
    Metadata message();

    /** The kinds of outcome. */
    enum Kind {
      /** A filter rejected it, or no handler takes its contract. */
      SKIPPED,
      /** A retry was arranged. */
      RETRIED,
      /** It was stored as a dead letter. */
      DEAD_LETTERED
    }
  }
}
