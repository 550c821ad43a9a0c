package dev.tidings.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Metadata;
import dev.tidings.contracts.Version;
import dev.tidings.internal.filter.Filter;
import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Collections;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A received message, understood. It belongs to one thread at a time. */
public final class Envelope implements Metadata, Filter.Metadata {
  /** Other producers write {@code 2} and {@code v2.1} too. */
  private static final Pattern LOOSE_VERSION =
      Pattern.compile("[vV]?(\\d{1,9})(?:\\.(\\d{1,9}))?(?:\\.(\\d{1,9}))?");

  private final Message message;
  private final RetryHeaders retryHeaders;
  private final Event event;
  private final String id;
  private final @Nullable String type;
  private final @Nullable String topic;
  private final @Nullable String breach;
  private volatile @Nullable Map<String, String> headers;

  Envelope(
      Message message,
      RetryHeaders retryHeaders,
      Event event,
      String id,
      @Nullable String type,
      @Nullable String topic,
      @Nullable String breach) {
    this.message = message;
    this.retryHeaders = retryHeaders;
    this.event = event;
    this.id = id;
    this.type = type;
    this.topic = topic;
    this.breach = breach;
  }

  /** Gives the message as it was first published. */
  public Message message() {
    return message;
  }

  /** Gives what earlier attempts have marked on it. */
  public RetryHeaders retryHeaders() {
    return retryHeaders;
  }

  /** Returns it without what has been parsed of its body, to keep while it waits. */
  public Envelope unparsed() {
    return new Envelope(
        message, retryHeaders, event.with(new Body(message.body())), id, type, topic, breach);
  }

  /** Whether its publisher may have sent it before. */
  public boolean isResent() {
    return RetryHeaders.isResent(message);
  }

  /** Returns a hash of what tells it from other messages. An id alone may be used again. */
  public long identity() {
    long hash = 0;
    for (String part : new String[] {event.source(), id, event.time()}) {
      for (int i = 0; part != null && i < part.length(); i++) {
        hash = (hash ^ part.charAt(i)) * 0x9E37_79B9_7F4A_7C15L;
        hash ^= hash >>> 32;
      }
      hash = hash * 31 + 1;
    }
    return hash;
  }

  /** Says which size limit it breaks, or null if none. */
  public @Nullable String breach() {
    return breach;
  }

  /**
   * Whether its topic comes only from another producer's {@code topic} extension, which may not be
   * meant for Tidings.
   */
  public boolean mayHaveForeignTopic() {
    return event.topic() != null
        && event.type() != null
        && !Event.isOurs(event.type(), event.version())
        && !event.topic().equals(message().routingKey());
  }

  /** Whether it is another producer's event with no data, which CloudEvents allows. */
  public boolean lacksData() {
    return event.type() != null && event.body().isEmpty();
  }

  /** Whether it says that its payload is text rather than JSON. */
  public boolean isText() {
    return event.text();
  }

  /** Returns the payload's bytes, without any envelope that the body has round them. */
  public Payload payload() {
    return event.body().payload();
  }

  /** Gives the payload as JSON, parsed once, or throws {@link Unreadable}. */
  public JsonNode json() {
    return event.body().json();
  }

  /** Gives what a filter looks into: its JSON, or else its text as a JSON string. */
  public JsonNode content() {
    try {
      return isText() ? StringNode.valueOf(text()) : json();
    } catch (Unreadable notJson) {
      Payload body = payload();
      return StringNode.valueOf(
          body.size() > Payload.MOST_ON_HEAP ? "" : new String(body.bytes(), UTF_8));
    }
  }

  /** Gives the payload as text, or throws {@link Unreadable}. */
  public String text() {
    return event.body().text();
  }

  /**
   * Gives the version that it was written in, null if it names none, or throws {@link Unreadable}.
   */
  public @Nullable Version writtenIn() {
    if (event.version() == null) {
      return null;
    }
    Matcher parts = LOOSE_VERSION.matcher(event.version());
    if (!parts.matches()) {
      throw new Unreadable("'" + event.version() + "' is not a version");
    }
    return new Version(number(parts.group(1)), number(parts.group(2)), number(parts.group(3)));
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public @Nullable String topic() {
    return topic;
  }

  @Override
  public @Nullable String type() {
    return type;
  }

  @Override
  public @Nullable String version() {
    return event.version();
  }

  @Override
  public @Nullable String source() {
    return event.source();
  }

  @Override
  public @Nullable Instant time() {
    return parseTime(event.time());
  }

  /** Reads an ISO time, as UTC if it has no offset. Null if it is none. */
  static @Nullable Instant parseTime(@Nullable String text) {
    if (text == null) {
      return null;
    }
    try {
      TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
          text, OffsetDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.toInstant(ZoneOffset.UTC)
          : Instant.from(time);
    } catch (DateTimeException e) {
      // RFC 3339 allows a leap second and any number of digits, and Java does not.
      String rounded =
          text.replaceFirst("(:\\d\\d):60", "$1:59").replaceFirst("([.]\\d{9})\\d+", "$1");
      return rounded.length() > 100 || rounded.equals(text) ? null : parseTime(rounded);
    }
  }

  @Override
  public Map<String, String> headers() {
    Map<String, String> read = headers;
    if (read == null) {
      Map<String, String> all = UserHeaders.read(message.headers());
      all.putAll(event.otherAttributes(message));
      read = Collections.unmodifiableMap(all);
      headers = read;
    }
    return read;
  }

  @Override
  public @Nullable String header(String name) {
    return headers().get(name);
  }
}
