package dev.tidings.contracts;

import java.util.Arrays;
import java.util.Optional;

/** The drafts of JSON Schema that a contract may use, oldest first. */
public enum Draft {
  DRAFT_4("draft-04", "draft-04/schema"),
  DRAFT_6("draft-06", "draft-06/schema"),
  DRAFT_7("draft-07", "draft-07/schema"),
  DRAFT_2019_09("2019-09", "draft/2019-09/schema"),
  DRAFT_2020_12("2020-12", "draft/2020-12/schema");

  private final String label;
  private final String metaSchema;

  Draft(String label, String metaSchema) {
    this.label = label;
    this.metaSchema = metaSchema;
  }

  /** The draft that a {@code $schema} names. */
  static Optional<Draft> ofUri(String uri) {
    String path = uri.replaceFirst("^https?://json-schema\\.org/(.*?)#?$", "$1");
    return Arrays.stream(values())
        .filter(draft -> draft.metaSchema.equals(path))
        .findAny();
  }

  /**
   * The draft with a short name such as {@code draft-07}, {@code draft7} or {@code 2020-12}, or
   * with this URI.
   */
  static Optional<Draft> named(String name) {
    return Arrays.stream(values())
        .filter(draft -> digits(draft.label).equals(digits(name)))
        .findAny()
        .or(() -> ofUri(name));
  }

  private static String digits(String name) {
    return name.replaceFirst("(?i)^draft[-/ ]?0?", "");
  }

  String metaSchema() {
    return metaSchema;
  }

  String idKeyword() {
    return this == DRAFT_4 ? "id" : "$id";
  }

  /** Whether this is the given draft or a later one. */
  public boolean isAtLeast(Draft other) {
    return compareTo(other) >= 0;
  }

  /** Whether the draft defines a keyword, given that some draft does. */
  public boolean has(String keyword) {
    return switch (keyword) {
      case "const", "contains", "propertyNames" -> isAtLeast(DRAFT_6);
      case "if", "then", "else" -> isAtLeast(DRAFT_7);
      case "dependencies" -> !isAtLeast(DRAFT_2019_09);
      case "$anchor",
          "dependentRequired",
          "dependentSchemas",
          "unevaluatedItems",
          "unevaluatedProperties" -> isAtLeast(DRAFT_2019_09);
      case "$recursiveRef", "$recursiveAnchor" -> this == DRAFT_2019_09;
      case "additionalItems" -> this != DRAFT_2020_12;
      case "prefixItems", "$dynamicRef", "$dynamicAnchor" -> this == DRAFT_2020_12;
      default -> true;
    };
  }

  @Override
  public String toString() {
    return label;
  }
}
