package dev.tidings.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.spi.Message;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The marks on a copy of a message: a retry, a dead letter or a redrive. They are headers beside
 * the original's, and a stored format. Any producer could have written them, so nothing here trusts
 * their size or content.
 */
public final class RetryHeaders {
  private static final String ATTEMPTS = Message.COPY_HEADER;

  private static final String DONE = "tidings_done";
  private static final String HANDLER = "tidings_handler";
  private static final String CAUSE = "tidings_cause";
  private static final String REASON = "tidings_reason";
  private static final String STACK = "tidings_stack";
  private static final String FAILED_AT = "tidings_failed_at";
  private static final String ID = "tidings_id";
  private static final String ROUTING_KEY = "tidings_routing_key";
  private static final String REPLAY = "tidings_replay";
  private static final String SPILLED = "tidings_spilled";
  private static final String RESENT = "tidings_resent";
  private static final Set<String> MARKS = Set.of(
      ATTEMPTS,
      DONE,
      HANDLER,
      CAUSE,
      REASON,
      STACK,
      FAILED_AT,
      ID,
      ROUTING_KEY,
      REPLAY,
      SPILLED,
      RESENT);

  private static final String AGAIN = "again";
  private static final int SHORT = 500;
  private static final int LONG = 3000;
  private static final int MOST_DONE = 1000;
  private static final RetryHeaders NONE = new RetryHeaders(Map.of());

  private final Map<String, @Nullable Object> headers;
  private final Set<String> done;

  private RetryHeaders(Map<String, @Nullable Object> headers) {
    this.headers = headers;
    this.done = headers.get(DONE) instanceof String tokens
        ? Arrays.stream(tokens.split(",", -1))
            .filter(token -> token.length() == 8)
            .collect(Collectors.toSet())
        : Set.of();
  }

  static RetryHeaders of(Message message) {
    return message.headers().containsKey(ATTEMPTS) ? new RetryHeaders(message.headers()) : NONE;
  }

  static boolean isMark(String header) {
    return MARKS.contains(header);
  }

  /** Returns a message as its publisher sends it a second time. */
  public static Message resent(Message message) {
    Map<String, @Nullable Object> headers = new HashMap<>(message.headers());
    headers.put(RESENT, "true");
    return message.with(headers);
  }

  static boolean isResent(Message message) {
    return message.headers().containsKey(RESENT);
  }

  /** Returns the handler whose retry a message is, or null if it is none. */
  public static @Nullable String retriedHandler(Message message) {
    RetryHeaders marks = of(message);
    return marks.attempts() > 0 ? marks.handler() : null;
  }

  /** Gives the short form in which a copy lists a handler that has no more to do. */
  public static String token(String handler) {
    CRC32 sum = new CRC32();
    sum.update(handler.getBytes(UTF_8));
    return String.format(Locale.ROOT, "%08x", sum.getValue());
  }

  /** Whether Tidings sent this to one group alone. */
  public boolean isCopy() {
    return !headers.isEmpty();
  }

  /** Whether this came from history. */
  public boolean isReplay() {
    return headers.containsKey(REPLAY);
  }

  /** Whether this came from a replay that asked to be handled again. */
  public boolean isReplayedAgain() {
    return AGAIN.equals(text(REPLAY));
  }

  /** Gives the number of attempts that have failed. */
  public int attempts() {
    return number(ATTEMPTS);
  }

  /** Whether the handler with this {@link #token} is to be left out. */
  public boolean isDone(String token) {
    return done.contains(token);
  }

  /** Gives the name of the handler that failed. */
  public @Nullable String handler() {
    return text(HANDLER);
  }

  /** Gives a dead letter's cause. */
  public @Nullable String cause() {
    return text(CAUSE);
  }

  /** Gives a dead letter's reason. */
  public @Nullable String reason() {
    return text(REASON);
  }

  /** Gives a dead letter's stack trace. */
  public @Nullable String stackTrace() {
    return text(STACK);
  }

  /** Gives the time at which a dead letter was parked. */
  public @Nullable Instant failedAt() {
    return Envelope.parseTime(text(FAILED_AT));
  }

  @Nullable
  String id() {
    return text(ID);
  }

  private @Nullable String text(String name) {
    return headers.get(name) instanceof String text ? text : null;
  }

  private int number(String name) {
    String digits = text(name);
    return digits != null && digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : 0;
  }

  /** Undoes what copying did to a message, apart from the marks. */
  Message original(Message copy) {
    if (!isCopy()) {
      return copy;
    }
    Message whole = HeaderOverflow.undo(copy, number(SPILLED));
    return new Message(
        whole.id(),
        requireNonNullElse(text(ROUTING_KEY), ""),
        whole.headers(),
        whole.contentType(),
        whole.body(),
        whole.original());
  }

  /**
   * Gives the copy that is tried again.
   *
   * @param handler the one that failed, if any did
   * @param others the tokens of handlers that this copy is not for
   */
  public static Message retry(
      Envelope envelope, @Nullable String handler, Collection<String> others) {
    return copy(envelope, marks(envelope, envelope.retryHeaders().attempts() + 1, handler, others));
  }

  /** Like {@link #retry}, for an attempt that does not count. */
  public static Message again(
      Envelope envelope, @Nullable String handler, Collection<String> others) {
    return copy(envelope, marks(envelope, envelope.retryHeaders().attempts(), handler, others));
  }

  /** Gives the copy that is parked. */
  public static Message deadLetter(
      Envelope envelope,
      @Nullable String handler,
      Collection<String> others,
      String cause,
      String reason,
      @Nullable String stackTrace) {
    Map<String, String> marks =
        marks(envelope, envelope.retryHeaders().attempts() + 1, handler, others);
    marks.put(CAUSE, cut(cause, SHORT));
    marks.put(REASON, cut(reason, LONG));
    marks.put(FAILED_AT, Instant.now().toString());
    if (stackTrace != null) {
      marks.put(STACK, cut(stackTrace, LONG));
    }
    return copy(envelope, marks);
  }

  /** Gives the copy that goes to one group with every attempt still before it. */
  public static Message fresh(Envelope envelope) {
    return copy(envelope, marks(envelope, 0, null, List.of()));
  }

  /** Gives the copy of a message from history that goes to one group. */
  public static Message replayed(Envelope envelope, boolean again) {
    Map<String, String> marks = marks(envelope, 0, null, List.of());
    marks.put(REPLAY, again ? AGAIN : "true");
    return copy(envelope, marks);
  }

  private static Map<String, String> marks(
      Envelope envelope, int attempts, @Nullable String handler, Collection<String> others) {
    RetryHeaders before = envelope.retryHeaders();
    Map<String, String> marks = new HashMap<>();
    marks.put(ATTEMPTS, Integer.toString(attempts));
    marks.put(ID, cut(envelope.id(), SHORT));
    if (!envelope.message().routingKey().isEmpty()) {
      marks.put(ROUTING_KEY, cut(envelope.message().routingKey(), SHORT));
    }
    if (before.isReplay()) {
      marks.put(REPLAY, before.isReplayedAgain() ? AGAIN : "true");
    }
    String waitingFor = handler != null ? handler : before.handler();
    if (waitingFor != null) {
      marks.put(HANDLER, cut(waitingFor, SHORT));
    }
    String done = Stream.concat(before.done.stream(), others.stream())
        .distinct()
        .limit(MOST_DONE)
        .collect(Collectors.joining(","));
    if (!done.isEmpty()) {
      marks.put(DONE, done);
    }
    return marks;
  }

  private static Message copy(Envelope envelope, Map<String, String> marks) {
    Message message = envelope.message();
    Map<String, @Nullable Object> headers = new HashMap<>(message.headers());
    headers.keySet().removeAll(MARKS);
    Message copy = new Message(
        message.id(), "", headers, message.contentType(), message.body(), message.original());
    if (!Limits.headersFit(copy)) {
      copy = HeaderOverflow.intoBody(copy);
      marks.put(SPILLED, Long.toString(copy.body().size() - message.body().size()));
    }
    copy.headers().putAll(marks);
    return copy;
  }

  private static String cut(String text, int most) {
    return text.length() <= most ? text : text.substring(0, most) + "...";
  }
}
