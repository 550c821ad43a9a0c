package dev.tidings.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import java.util.ArrayList;
import java.util.Comparator;
import tools.jackson.databind.JsonNode;

/** How the payloads of one class look on the wire, so that they compare with no {@code equals}. */
record Form(PayloadType payload) {
  /** 5 and 5.0 are one number to every reader. */
  private static final Comparator<JsonNode> BY_VALUE = (a, b) -> a.isNumber() && b.isNumber()
      ? a.decimalValue().compareTo(b.decimalValue())
      : a.equals(b) ? 0 : 1;

  static Form of(Class<?> type, Contracts contracts) {
    Mistakes mistakes = new Mistakes(new ArrayList<>());
    PayloadType payload =
        PayloadType.written(Json.mapper().constructType(type), contracts, mistakes);
    if (payload == null) {
      mistakes.throwIfAny();
    }
    return new Form(requireNonNull(payload));
  }

  String type() {
    return Published.type(payload.contract(), payload.text());
  }

  /** A tree stands for any JSON message, with a contract or without. */
  boolean covers(Published message) {
    return (payload.binding() == null && !payload.text())
        ? !message.type().equals(Published.type(null, true))
        : message.type().equals(type());
  }

  Object read(Published message) {
    if (payload.text()) {
      return message.body();
    }
    JsonNode tree = Json.parse(message.body());
    return payload.binding() == null ? tree : payload.binding().fromTree(tree);
  }

  String write(Object value) {
    return payload.text() ? (String) value : new String(Json.write(payload.toTree(value)), UTF_8);
  }

  boolean matches(String body, Published message) {
    return covers(message)
        && (payload.text()
            ? body.equals(message.body())
            : Json.parse(body).equals(BY_VALUE, Json.parse(message.body())));
  }
}
