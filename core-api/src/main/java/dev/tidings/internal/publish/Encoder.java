package dev.tidings.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.InvalidMessageException;
import dev.tidings.Receipt;
import dev.tidings.contracts.Json;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.topic.TopicTemplate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Turns one kind of payload into messages for one topic: object, tree, validation, bytes. */
final class Encoder {
  private final PayloadType type;
  private final TopicTemplate topic;
  private final String source;
  private final Extensions extensions;

  /** Empty unless the messages go to an outbox, which alone needs their keys. */
  private final List<String> key;

  Encoder(
      PayloadType type,
      TopicTemplate topic,
      String source,
      Extensions extensions,
      boolean withKey) {
    this.type = type;
    this.topic = topic;
    this.source = source;
    this.extensions = extensions;
    this.key = withKey ? type.keyFields() : List.of();
  }

  /** Throws {@link InvalidMessageException} for what cannot be sent, or is refused. */
  EncodedMessage encode(
      @Nullable Object payload, @Nullable String id, Map<String, String> headers) {
    if (payload == null) {
      throw new InvalidMessageException("The payload is null", null);
    }
    try {
      JsonNode tree = type.text() ? MissingNode.getInstance() : type.toTree(payload);
      byte[] body =
          type.text() ? whole("the text", (String) payload).getBytes(UTF_8) : Json.write(tree);
      String filled = topic.hasFields() ? whole("the topic", topic.fill(tree)) : topic.fill(tree);
      Receipt receipt = new Receipt(
          id != null ? whole("the id", id) : UUID.randomUUID().toString(), filled, Instant.now());
      EncodedMessage message = extensions.publish(
          new EncodedMessage(receipt, source, type.contract(), type.text(), headers, body),
          payload);
      message
          .headers()
          .forEach((name, value) -> whole("the header " + whole("a header's name", name), value));
      return key.isEmpty() ? message : message.withKey(PayloadType.keyOf(key, tree));
    } catch (Json.Malformed | IllegalArgumentException e) {
      throw new InvalidMessageException("The message cannot be sent: " + e.getMessage(), e);
    }
  }

  /**
   * Refuses text that was cut inside a character, which UTF-8 would silently turn into a question
   * mark.
   */
  private static String whole(String what, String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isSurrogate(c)
          && !(++i < text.length() && Character.isSurrogatePair(c, text.charAt(i)))) {
        throw new IllegalArgumentException(
            what + " has half of a surrogate pair, which is no character");
      }
    }
    return text;
  }
}
