package dev.tidings.contracts.binding;

import dev.tidings.contracts.JsonType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/** What a Java type looks like as JSON. */
sealed interface Form {
  /** Anything, or whatever its own serializer makes of it. */
  record Opaque() implements Form {}

  /** A type that cannot be bound at all. */
  record Unusable(String reason) implements Form {}

  /**
   * A string, a number or a boolean; {@code format} is the one that its text has, if any is known.
   */
  record Scalar(JsonType type, @Nullable String format) implements Form {}

  /** An enum, with its constants as JSON. */
  record Constants(List<JsonNode> values) implements Form {}

  /** A collection or an array. */
  record Sequence(JavaType item) implements Form {}

  /** A map. */
  record Dictionary(JavaType value) implements Form {}

  /** A type that stands for another, such as an {@code Optional} or one with {@code @JsonValue}. */
  record Wrapper(JavaType content) implements Form {}

  /** A record or a bean. An open one has properties besides those listed. */
  record Bean(JavaType type, List<Property> properties, boolean isOpen) implements Form {}

  /** Subtypes by the names that a property gives them. */
  record Choice(String discriminator, Map<String, Bean> subtypes, boolean hasDefault)
      implements Form {}
}
