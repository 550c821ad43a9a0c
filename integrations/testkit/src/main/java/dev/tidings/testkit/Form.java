package dev.tidings.testkit;

import dev.tidings.contracts.Json;
import dev.tidings.tooling.PayloadCodec;
import java.util.Comparator;
import tools.jackson.databind.JsonNode;

/** How the payloads of one class look on the wire, so that they compare with no {@code equals}. */
record Form(PayloadCodec codec) {
  /** 5 and 5.0 are one number to every reader. */
  private static final Comparator<JsonNode> BY_VALUE = (a, b) -> a.isNumber() && b.isNumber()
      ? a.decimalValue().compareTo(b.decimalValue())
      : a.equals(b) ? 0 : 1;

  static Form of(Class<?> type, Sandbox sandbox) {
    return new Form(PayloadCodec.of(type, sandbox.contracts(), sandbox.view()));
  }

  String type() {
    return Published.type(codec.contract(), codec.isText());
  }

  /** A tree stands for any JSON message, with a contract or without. */
  boolean covers(Published message) {
    return (codec.contract() == null && !codec.isText())
        ? !message.type().equals(Published.type(null, true))
        : message.type().equals(type());
  }

  Object read(Published message) {
    return codec.read(message.body());
  }

  String write(Object value) {
    return codec.write(value);
  }

  boolean matches(String body, Published message) {
    return covers(message)
        && (codec.isText()
            ? body.equals(message.body())
            : Json.parse(body).equals(BY_VALUE, Json.parse(message.body())));
  }
}
