package dev.tidings.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A payload, decoded when first asked for and only once. */
final class Body {
  private byte @Nullable [] bytes;
  private @Nullable JsonNode tree;
  private @Nullable Unreadable notJson;

  Body(byte[] bytes) {
    this.bytes = bytes;
  }

  Body(JsonNode tree) {
    this.tree = tree;
  }

  JsonNode json() {
    if (tree == null && notJson == null) {
      try {
        tree = Json.parse(requireNonNull(bytes));
      } catch (Json.Malformed e) {
        notJson = new Unreadable("the body is not JSON: " + e.getMessage(), e);
      }
    }
    if (tree == null) {
      throw requireNonNull(notJson);
    }
    return tree;
  }

  String text() {
    if (bytes == null) {
      bytes = Json.write(json());
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new Unreadable("the body is not UTF-8 text", e);
    }
  }
}
