package dev.tidings;

import dev.tidings.internal.topic.Words;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Publishes and receives without annotations, on the same engine. Immutable.
 *
 * @param <T> the payload
 */
public interface Topic<T> {

  /** Escapes a text as a {@code {field}} does, giving one word to put in a topic or pattern. */
  static String word(String text) {
    return Words.escape(text);
  }

  /** Publishes, and returns once the broker has stored the message. */
  default Receipt publish(T payload) {
    return publish(payload, PublishOptions.NONE);
  }

  /**
   * Publishes, and returns once the broker has stored the message.
   *
   * @throws InvalidMessageException if the message breaks its contract or a limit, or an extension
   *     refuses it; nothing is sent
   * @throws PublishException if the broker did not confirm it
   */
  Receipt publish(T payload, PublishOptions options);

  /** Publishes without waiting for the broker. */
  default CompletableFuture<Receipt> publishAsync(T payload) {
    return publishAsync(payload, PublishOptions.NONE);
  }

  /**
   * Publishes without waiting for the broker, unless too much is unconfirmed already.
   *
   * @return completes once the broker has stored the message, or with a {@link PublishException}
   * @throws InvalidMessageException if the message breaks its contract or a limit, or an extension
   *     refuses it; nothing is sent
   */
  CompletableFuture<Receipt> publishAsync(T payload, PublishOptions options);

  /**
   * Publishes in order, and returns once the broker has stored every message. If any is invalid,
   * none is sent.
   *
   * @throws PublishListException with an outcome for each item
   */
  default List<Receipt> publishAll(List<? extends T> payloads) {
    return publishAll(payloads, PublishOptions.NONE);
  }

  /** Like {@link #publishAll(List)}, with the same options for every item. */
  List<Receipt> publishAll(List<? extends T> payloads, PublishOptions options);

  /**
   * Gives this topic with a content filter, such as {@code total > 100}, for the handlers started
   * from it.
   */
  Topic<T> where(String filter);

  /** Receives every message for as long as this process is online. */
  default Subscription listen(Handler<? super T> handler) {
    return listenWithDelivery((payload, delivery) -> handler.handle(payload));
  }

  /** Like {@link #listen}, for a handler that wants the metadata too. */
  Subscription listenWithDelivery(DeliveryHandler<? super T> handler);

  /** Receives as an instance of a durable group. */
  default Subscription subscribe(String group, Handler<? super T> handler) {
    return subscribeWithDelivery(group, (payload, delivery) -> handler.handle(payload));
  }

  /** Like {@link #subscribe}, for a handler that wants the metadata too. */
  Subscription subscribeWithDelivery(String group, DeliveryHandler<? super T> handler);

  /**
   * Handles payloads.
   *
   * @param <T> the payload
   */
  @FunctionalInterface
  interface Handler<T> {
    /** Handles one. In a group, throwing has it retried. */
    void handle(T payload) throws Exception;
  }

  /**
   * Handles payloads with their metadata.
   *
   * @param <T> the payload
   */
  @FunctionalInterface
  interface DeliveryHandler<T> {
    /** Handles one. In a group, throwing has it retried. */
    void handle(T payload, Delivery delivery) throws Exception;
  }
}
