package dev.tidings.internal.wire;

import dev.tidings.Receipt;
import dev.tidings.contracts.ContractId;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the headers of one kind of message, for one broker. */
public final class HeaderWriter {
  /** The type of a {@code String} payload. */
  public static final String TEXT = EncodedMessage.TEXT;

  /** The type of a JSON payload with no contract. */
  public static final String JSON = EncodedMessage.JSON;

  private final Attributes names;
  private final String source;
  private final String type;
  private final @Nullable String dataschema;
  private final String contentType;
  private final @Nullable String classification;

  /**
   * Creates one for a contract, or without one for text or JSON.
   *
   * @param sensitive whether its schema marks something, which a tool that lacks the schema must
   *     know
   */
  public HeaderWriter(
      String prefix,
      String source,
      @Nullable ContractId contract,
      boolean text,
      boolean sensitive) {
    this.classification = sensitive ? prefix + "dataclassification" : null;
    this.names = Attributes.under(prefix);
    this.source = source;
    this.type = contract != null ? contract.name() : text ? TEXT : JSON;
    this.dataschema = contract == null ? null : Attributes.SCHEMA_PREFIX + contract;
    this.contentType = text ? "text/plain" : "application/json";
  }

  /** Gives the message as it travels. */
  public Message message(Receipt receipt, Map<String, String> userHeaders, byte[] body) {
    Map<String, @Nullable Object> headers = new HashMap<>();
    headers.put(names.specversion(), "1.0");
    headers.put(names.id(), receipt.id());
    headers.put(names.source(), source);
    headers.put(names.type(), type);
    headers.put(names.time(), receipt.time().toString());
    headers.put(names.topic(), receipt.topic());
    if (dataschema != null) {
      headers.put(names.dataschema(), dataschema);
    }
    if (classification != null) {
      headers.put(classification, "confidential");
    }
    if (!userHeaders.isEmpty()) {
      UserHeaders.write(userHeaders, headers);
    }
    return new Message(receipt.id(), receipt.topic(), headers, contentType, Payload.of(body), null);
  }
}
