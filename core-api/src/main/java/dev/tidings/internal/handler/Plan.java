package dev.tidings.internal.handler;

import java.util.List;
import java.util.stream.Stream;

/**
 * What to do with one message.
 *
 * @param calls the handlers to run
 * @param failures what went wrong before any ran
 * @param key what an ordered group keeps it in order by
 */
public record Plan(List<Call> calls, List<Failure> failures, String key) {
  /**
   * For a message that was never meant for this subscriber, and only came because the broker does
   * not route by topic.
   */
  public static final Plan NOT_OURS = new Plan(List.of(), List.of(), "");

  /**
   * One handler to run.
   *
   * @param handler the handler
   * @param payload its own copy of the payload
   * @param validated whether that passed a schema
   */
  public record Call(Handler handler, Object payload, boolean validated) {}

  /** Gives the plan for a message that can reach no handler. */
  public static Plan failed(Failure failure) {
    return new Plan(List.of(), List.of(failure), "");
  }

  /** Whether the message was meant for this subscriber, and no handler wants it. */
  @SuppressWarnings("ReferenceEquality")
  public boolean skipped() {
    return this != NOT_OURS && calls.isEmpty() && failures.isEmpty();
  }

  /**
   * Gives the tokens of the handlers that a failure's copy is not for, since they succeeded or have
   * a copy of their own.
   */
  public List<String> othersThan(Failure failure) {
    return Stream.concat(
            calls.stream().map(Call::handler),
            failures.stream().flatMap(other -> other.handlers().stream()))
        .map(Handler::token)
        .filter(token ->
            failure.handlers().stream().noneMatch(handler -> handler.token().equals(token)))
        .toList();
  }
}
