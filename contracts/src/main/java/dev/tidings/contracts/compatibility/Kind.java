package dev.tidings.contracts.compatibility;

import tools.jackson.databind.JsonNode;

/** The JSON types, in the order in which a witness prefers them. An integer is a number. */
enum Kind {
  STRING,
  NUMBER,
  BOOLEAN,
  NULL,
  OBJECT,
  ARRAY;

  boolean isContainer() {
    return this == OBJECT || this == ARRAY;
  }

  static Kind of(JsonNode value) {
    return switch (value.getNodeType()) {
      case STRING -> STRING;
      case NUMBER -> NUMBER;
      case BOOLEAN -> BOOLEAN;
      case OBJECT -> OBJECT;
      case ARRAY -> ARRAY;
      default -> NULL;
    };
  }
}
