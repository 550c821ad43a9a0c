package dev.tidings.integration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Extension;
import dev.tidings.Key;
import dev.tidings.Receipt;
import dev.tidings.contracts.ContractId;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message in a form that can be stored, and sent later to any broker. It is immutable as long as
 * nobody changes its bytes, which are not copied.
 */
public final class EncodedMessage implements Extension.OutgoingMessage {
  /** The type of a {@code String} payload. */
  public static final String TEXT = "tidings.text";

  /** The type of a JSON payload with no contract. */
  public static final String JSON = "tidings.json";

  private final Receipt receipt;
  private final String source;
  private final @Nullable ContractId contract;
  private final boolean text;
  private final byte[] bytes;
  private final Map<String, String> headers;
  private final @Nullable String key;

  /**
   * Creates a message with no key.
   *
   * @param receipt its id, topic and time
   * @param source the publishing service
   * @param text whether the body is text rather than JSON
   * @param bytes the body in UTF-8
   */
  public EncodedMessage(
      Receipt receipt,
      String source,
      @Nullable ContractId contract,
      boolean text,
      Map<String, String> headers,
      byte[] bytes) {
    this(receipt, source, contract, text, headers, bytes, null);
  }

  private EncodedMessage(
      Receipt receipt,
      String source,
      @Nullable ContractId contract,
      boolean text,
      Map<String, String> headers,
      byte[] bytes,
      @Nullable String key) {
    this.receipt = receipt;
    this.source = source;
    this.contract = contract;
    this.text = text;
    this.headers = Map.copyOf(headers);
    this.bytes = bytes;
    this.key = key;
  }

  /** Returns this message with other headers. */
  public EncodedMessage withHeaders(Map<String, String> headers) {
    return new EncodedMessage(receipt, source, contract, text, headers, bytes, key);
  }

  /** Returns this message with another key. */
  public EncodedMessage withKey(@Nullable String key) {
    return new EncodedMessage(receipt, source, contract, text, headers, bytes, key);
  }

  /** Returns its id, topic and time. */
  public Receipt receipt() {
    return receipt;
  }

  /** Returns its contract, or null if it has none. */
  public @Nullable ContractId contract() {
    return contract;
  }

  /** Returns whether the body is text rather than JSON. */
  public boolean text() {
    return text;
  }

  /** Returns the body in UTF-8. Do not change it. */
  public byte[] bytes() {
    return bytes;
  }

  /** Returns the values of its {@link Key} fields. Only a message for an outbox has them. */
  public @Nullable String key() {
    return key;
  }

  @Override
  public String id() {
    return receipt.id();
  }

  @Override
  public String topic() {
    return receipt.topic();
  }

  @Override
  public String channel() {
    int dot = topic().indexOf('.');
    return dot < 0 ? topic() : topic().substring(0, dot);
  }

  @Override
  public String type() {
    return contract != null ? contract.name() : text ? TEXT : JSON;
  }

  @Override
  public @Nullable String version() {
    return contract == null ? null : contract.version().toString();
  }

  @Override
  public String source() {
    return source;
  }

  @Override
  public Instant time() {
    return receipt.time();
  }

  @Override
  public Map<String, String> headers() {
    return headers;
  }

  @Override
  public String body() {
    return new String(bytes, UTF_8);
  }

  @Override
  public String toString() {
    return "message " + id() + " (" + type() + " on " + topic() + ")";
  }
}
