package dev.tidings.internal.handler;

import dev.tidings.Delivery;
import dev.tidings.Key;
import dev.tidings.Topic;
import dev.tidings.contracts.ContractId;
import dev.tidings.internal.filter.Filter;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.topic.TopicPattern;
import dev.tidings.internal.wire.RetryHeaders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A handler, planned.
 *
 * @param name its name within its group
 * @param owner the name of its class
 * @param token the short form of its name that retries carry
 * @param pattern the topics that it takes
 * @param payload what it takes
 * @param where its content filter as written; empty if it has none
 * @param filter that filter, compiled
 * @param key the JSON names of the payload's {@link Key} fields
 * @param retry when it is tried again
 * @param inbox whether its effects are to happen once
 * @param body the code to run
 */
public record Handler(
    String name,
    String owner,
    String token,
    TopicPattern pattern,
    PayloadType payload,
    String where,
    @Nullable Filter filter,
    List<String> key,
    RetryPolicy retry,
    boolean inbox,
    Body body) {

  /** A handler's code. */
  public interface Body {
    /** Runs it, and gives the {@link CompletionStage} that it returned, if it did. */
    @Nullable
    Object run(Object payload, Delivery delivery) throws Throwable;

    /** Gives the body that calls a lambda. */
    static <T> Body of(Class<T> type, Topic.DeliveryHandler<? super T> code) {
      return (payload, delivery) -> {
        code.handle(type.cast(payload), delivery);
        return null;
      };
    }
  }

  /** Plans a handler, or notes why it cannot and gives null. */
  public static @Nullable Handler plan(
      String name,
      String owner,
      String topic,
      String where,
      PayloadType payload,
      RetryPolicy retry,
      Body body,
      Mistakes mistakes) {
    String text = payload.topic(topic, mistakes);
    TopicPattern pattern = text == null ? null : mistakes.attempt(() -> TopicPattern.parse(text));
    Filter filter = where.isEmpty()
        ? null
        : mistakes.within("where").attempt(() -> Filter.compile(where, payload.shape()));

    return pattern == null
        ? null
        : new Handler(
            name,
            owner,
            RetryHeaders.token(name),
            pattern,
            payload,
            where,
            filter,
            payload.keyFields(),
            retry,
            false,
            body);
  }

  /** Gives the filter that accepts what both of these do. Either may be empty. */
  public static String both(String first, String second) {
    return first.isBlank() || second.isBlank()
        ? (first + second).strip()
        : "(" + first + ") AND (" + second + ")";
  }

  /** Returns the name of a handler that has been given none. */
  static String defaultName(String owner, String method, PayloadType payload) {
    return owner + "." + method + "(" + payload.label() + ")";
  }

  boolean hasDefaultName() {
    return name.startsWith(owner + ".") && name.endsWith("(" + payload.label() + ")");
  }

  Handler withInbox() {
    return new Handler(name, owner, token, pattern, payload, where, filter, key, retry, true, body);
  }

  /** Whether it takes a message of this type. An untyped handler takes any. */
  boolean takes(@Nullable String type) {
    ContractId contract = payload.contract();
    return contract == null || contract.name().equals(type);
  }
}
