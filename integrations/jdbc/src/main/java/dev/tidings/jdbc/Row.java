package dev.tidings.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tidings.Receipt;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Json;
import dev.tidings.integration.EncodedMessage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.node.ObjectNode;

/** A message as the outbox keeps it. */
final class Row {
  /** Plain ASCII fits a text column in any encoding, and JSON escapes NUL. */
  private static final ObjectWriter ASCII =
      Json.mapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

  final long seq;
  final String channel;
  final @Nullable UUID key;

  private final String envelope;
  private final byte[] body;

  Row(ResultSet result) throws SQLException {
    seq = result.getLong("seq");
    channel = result.getString("channel");
    key = result.getObject("key_hash", UUID.class);
    envelope = result.getString("envelope");
    body = requireNonNull(result.getBytes("body"));
  }

  /** Order goes by channel, so a key that is held up on one channel is free on the others. */
  static @Nullable UUID key(EncodedMessage message) {
    return message.key() == null ? null : Digest.of(message.channel(), message.key());
  }

  static String envelope(EncodedMessage message) {
    ObjectNode envelope = Json.mapper()
        .createObjectNode()
        .put("id", message.id())
        .put("topic", message.topic())
        .put("time", message.time().toString())
        .put("text", message.text());
    if (message.contract() != null) {
      envelope.put("contract", message.contract().toString());
    }
    if (!message.headers().isEmpty()) {
      message.headers().forEach(envelope.putObject("headers")::put);
    }
    return ASCII.writeValueAsString(envelope);
  }

  int size() {
    return envelope.length() + body.length;
  }

  /** Throws if someone has damaged the row. */
  EncodedMessage message(String source) {
    JsonNode fields = Json.parse(envelope);
    Map<String, String> headers = new HashMap<>();
    fields.path("headers").forEachEntry((name, value) -> headers.put(name, value.stringValue()));
    return new EncodedMessage(
        new Receipt(
            fields.required("id").stringValue(),
            fields.required("topic").stringValue(),
            Instant.parse(fields.required("time").stringValue())),
        source,
        fields.has("contract") ? ContractId.parse(fields.get("contract").stringValue()) : null,
        fields.required("text").booleanValue(),
        headers,
        body);
  }
}
