package dev.tidings.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractId;
import dev.tidings.spi.Message;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The attributes and payload of a message as its producer wrote them, whichever shape it chose. */
record Event(
    @Nullable String id,
    @Nullable String source,
    @Nullable String type,
    @Nullable String version,
    @Nullable String time,
    @Nullable String topic,
    boolean text,
    Body body) {

  /** Reads CloudEvents attributes from the headers. The type is null if they have none. */
  static Event binary(Message message) {
    Map<String, @Nullable Object> headers = message.headers();
    Attributes names = Attributes.KNOWN.get(0);
    for (Attributes candidate : Attributes.KNOWN) {
      if (headers.get(candidate.type()) != null) {
        names = candidate;
        break;
      }
    }
    String type = text(headers.get(names.type()));
    return new Event(
        text(headers.get(names.id())),
        text(headers.get(names.source())),
        type,
        versionIn(text(headers.get(names.dataschema()))),
        headers.get(names.time()) instanceof java.util.Date date
            ? instant(date)
            : text(headers.get(names.time())),
        text(headers.get(names.topic())),
        type != null && (type.equals(HeaderWriter.TEXT) || isText(message.contentType())),
        new Body(message.body()));
  }

  @SuppressWarnings("JavaUtilDate") // What amqp-client gives for a timestamp.
  private static String instant(java.util.Date date) {
    return date.toInstant().toString();
  }

  /** Reads a CloudEvent in structured mode, or gives null if the document is not one. */
  static @Nullable Event structured(JsonNode document) {
    if (!document.path("specversion").isString() || !document.path("type").isString()) {
      return null;
    }
    JsonNode data = document.path("data");
    String type = field(document, "type");
    boolean text = HeaderWriter.TEXT.equals(type) || isText(field(document, "datacontenttype"));
    return new Event(
        field(document, "id"),
        field(document, "source"),
        type,
        versionIn(field(document, "dataschema")),
        field(document, "time"),
        field(document, "topic"),
        text,
        data.isMissingNode()
            ? new Body(base64(document))
            : text && data.isString()
                ? new Body(data.stringValue().getBytes(UTF_8))
                : new Body(data));
  }

  /**
   * Reads the envelope that many home-grown systems use, or gives null if the document is not one.
   */
  static @Nullable Event plain(JsonNode document) {
    if (!document.path("eventType").isString() || !document.has("data")) {
      return null;
    }
    return new Event(
        field(document, "id"),
        field(document, "source"),
        field(document, "eventType"),
        field(document, "messageVersion"),
        field(document, "timestamp"),
        null,
        false,
        new Body(document.path("data")));
  }

  /** Gives this event as an instance of a contract. */
  Event as(ContractId contract) {
    return new Event(
        id, source, contract.name(), contract.version().toString(), time, topic, false, body);
  }

  Event with(Body other) {
    return new Event(id, source, type, version, time, topic, text, other);
  }

  private static byte[] base64(JsonNode document) {
    try {
      return Base64.getDecoder().decode(requireNonNullElse(field(document, "data_base64"), ""));
    } catch (IllegalArgumentException e) {
      throw new Unreadable("data_base64 is not Base64: " + e.getMessage(), e);
    }
  }

  private static boolean isText(@Nullable String contentType) {
    return contentType != null && contentType.regionMatches(true, 0, "text/", 0, 5);
  }

  private static @Nullable String versionIn(@Nullable String dataschema) {
    return dataschema != null && dataschema.startsWith(Attributes.SCHEMA_PREFIX)
        ? dataschema.substring(dataschema.lastIndexOf(':') + 1)
        : null;
  }

  private static @Nullable String field(JsonNode document, String name) {
    JsonNode value = document.path(name);
    return value.isString() || value.isNumber() ? value.asString() : null;
  }

  private static @Nullable String text(@Nullable Object header) {
    return header == null ? null : UserHeaders.text(header);
  }
}
