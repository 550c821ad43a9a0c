package dev.tidings.testkit;

import dev.tidings.Extension;
import dev.tidings.contracts.ContractId;
import dev.tidings.integration.EncodedMessage;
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

  static Published of(Extension.OutgoingMessage message) {
    return new Published(
        message.id(),
        message.topic(),
        message.version() == null ? message.type() : message.type() + ":" + message.version(),
        message.headers(),
        message.body());
  }

  static String type(@Nullable ContractId contract, boolean text) {
    return Objects.toString(contract, text ? EncodedMessage.TEXT : EncodedMessage.JSON);
  }

  @Override
  public String toString() {
    return type + " " + body + " on " + topic;
  }
}
