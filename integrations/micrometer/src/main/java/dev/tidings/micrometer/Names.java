package dev.tidings.micrometer;

import dev.tidings.Extension;
import dev.tidings.contracts.ContractId;
import org.jspecify.annotations.Nullable;

/** The tag values that meters and spans share. */
final class Names {
  private Names() {}

  /** Gives the type that a message has on the wire. */
  static String type(Extension.Outbound message) {
    ContractId contract = message.contract();
    return contract != null ? contract.name() : message.text() ? "tidings.text" : "tidings.json";
  }

  /** The brackets keep a broadcast apart from a group that is named so. */
  static String group(@Nullable String group) {
    return group != null ? group : "(broadcast)";
  }
}
