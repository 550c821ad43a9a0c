package dev.tidings.tooling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.InvalidMessageException;
import dev.tidings.SetupException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.payload.PayloadTypes;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns the payloads of one class into message bodies as a publisher does, and back. */
public final class PayloadCodec {
  private final PayloadType type;

  private PayloadCodec(PayloadType type) {
    this.type = type;
  }

  /**
   * Creates one for a class with a contract, for {@code String} or for {@code JsonNode}.
   *
   * @throws SetupException if the class is none of these, or its contract cannot be loaded
   */
  public static PayloadCodec of(Class<?> type, Contracts contracts, SettingsView settings) {
    Mistakes mistakes = new Mistakes(new ArrayList<>());
    PayloadType payload = new PayloadTypes(contracts, settings.placeholders())
        .written(Json.mapper().constructType(type), mistakes);
    if (payload == null) {
      mistakes.throwIfAny();
    }
    return new PayloadCodec(requireNonNull(payload));
  }

  /** Returns the class's contract, or null for text and for trees. */
  public @Nullable ContractId contract() {
    return type.contract();
  }

  /** Returns whether the bodies are text rather than JSON. */
  public boolean isText() {
    return type.text();
  }

  /**
   * Returns a payload's body.
   *
   * @throws InvalidMessageException if it breaks its contract
   */
  public String write(Object payload) {
    return type.text() ? (String) payload : new String(Json.write(type.toTree(payload)), UTF_8);
  }

  /** Returns a body's payload, without validating it. */
  public Object read(String body) {
    if (type.text()) {
      return body;
    }
    JsonNode tree = Json.parse(body);
    return type.binding() == null ? tree : type.binding().fromTree(tree);
  }
}
