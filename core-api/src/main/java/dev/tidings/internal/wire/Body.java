package dev.tidings.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.Json;
import dev.tidings.spi.Payload;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A payload, decoded when first asked for and only once. */
final class Body {
  private @Nullable Payload payload;
  private @Nullable JsonNode tree;
  private @Nullable Unreadable notJson;

  Body(byte[] bytes) {
    this(Payload.of(bytes));
  }

  Body(Payload payload) {
    this.payload = payload;
  }

  Body(JsonNode tree) {
    this.tree = tree;
  }

  JsonNode json() {
    if (tree == null && notJson == null) {
      try {
        tree = Json.parse(bytes());
      } catch (Json.Malformed e) {
        notJson = new Unreadable("the body is not JSON: " + e.summary());
      }
    }
    if (tree == null) {
      throw requireNonNull(notJson);
    }
    return tree;
  }

  boolean isEmpty() {
    return payload != null && payload.size() == 0;
  }

  Payload payload() {
    if (payload == null) {
      payload = Payload.of(Json.write(json()));
    }
    return payload;
  }

  private byte[] bytes() {
    if (payload().size() > Payload.MOST_ON_HEAP) {
      throw new Unreadable("the body has " + payload().size() + " bytes, and is not read");
    }
    return payload().bytes();
  }

  String text() {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes())).toString();
    } catch (CharacterCodingException e) {
      throw new Unreadable("the body is not UTF-8 text");
    }
  }
}
