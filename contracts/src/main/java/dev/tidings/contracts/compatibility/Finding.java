package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The verdict on one writer and one reader.
 *
 * @param verdict whether the reader accepts all that the writer may send
 * @param path where the reader refuses the witness, such as {@code $.lines[0].qty}; else {@code $}
 * @param reason what differs there, or which keyword could not be decided
 * @param witness for an incompatible verdict, a message that the writer may send and the reader
 *     refuses, as confirmed by the validator
 * @param remedy how to avoid the break within the major; empty for a compatible verdict
 */
public record Finding(
    Verdict verdict, String path, String reason, Optional<JsonNode> witness, String remedy) {
  static Finding compatible(String reason) {
    return new Finding(Verdict.COMPATIBLE, "$", reason, Optional.empty(), "");
  }

  static Finding incompatible(Explanation.Cause cause, JsonNode witness) {
    return new Finding(
        Verdict.INCOMPATIBLE, cause.path(), cause.reason(), Optional.of(witness), cause.remedy());
  }

  static Finding unknown(String reason) {
    return new Finding(
        Verdict.UNKNOWN,
        "$",
        reason,
        Optional.empty(),
        "write that part more simply, or the same in both versions");
  }

  /** Whether compatibility is proved. */
  public boolean isCompatible() {
    return verdict == Verdict.COMPATIBLE;
  }

  /** The verdict and the reason, and for an incompatible verdict the path and the witness. */
  public ObjectNode toJson() {
    ObjectNode json =
        Json.mapper().createObjectNode().put("verdict", verdict.toString()).put("reason", reason);
    witness.ifPresent(message -> json.put("path", path).set("witness", message.deepCopy()));
    return json;
  }
}
