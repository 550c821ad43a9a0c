package dev.tidings.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Extension;
import dev.tidings.contracts.ContractId;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A message that the code under test published.
 *
 * @param id its id
 * @param topic its topic, with any template filled in
 * @param type its contract as {@code name:version}, or else {@code tidings.text} or
 *     {@code tidings.json}
 * @param headers its publisher's headers
 * @param body its body, as it travelled
 */
public record Published(
    String id, String topic, String type, Map<String, String> headers, String body) {

  static Published of(Extension.Outbound message) {
    return new Published(
        message.receipt().id(),
        message.receipt().topic(),
        type(message.contract(), message.text()),
        Map.copyOf(message.headers()),
        new String(message.body(), UTF_8));
  }

  static String type(@Nullable ContractId contract, boolean text) {
    return Objects.toString(contract, text ? "tidings.text" : "tidings.json");
  }

  @Override
  public String toString() {
    return type + " " + body + " on " + topic;
  }
}
