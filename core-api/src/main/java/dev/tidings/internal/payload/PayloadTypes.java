package dev.tidings.internal.payload;

import dev.tidings.Contract;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Version;
import dev.tidings.contracts.binding.Binding;
import dev.tidings.internal.settings.Placeholders;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/**
 * Plans the payload types of one bus.
 *
 * @param contracts its contracts
 * @param placeholders what resolves the text of its annotations
 */
public record PayloadTypes(Contracts contracts, Placeholders placeholders) {
  /** Returns the contract that an annotation names. */
  public static ContractId idOf(Contract contract, Placeholders placeholders) {
    return new ContractId(
        placeholders.text(contract.name()), Version.parse(placeholders.text(contract.version())));
  }

  /** Plans a type that is published, or notes why it cannot be and gives null. */
  public @Nullable PayloadType written(JavaType type, Mistakes mistakes) {
    PayloadType payload =
        type.isTypeOrSubTypeOf(JsonNode.class) ? PayloadType.json(null) : of(type, mistakes);
    if (payload != null && payload.binding() != null) {
      payload.binding().problemsAsWriter().forEach(mistakes::add);
    }
    return payload;
  }

  /** Plans a type that is received, or notes why it cannot be and gives null. */
  public @Nullable PayloadType read(JavaType type, Mistakes mistakes) {
    if (isVague(type) && type.getRawClass().isAnnotationPresent(Contract.class)) {
      mistakes.add(type.getRawClass().getSimpleName()
          + ": a type variable or a wildcard does not say what class to create; name the class");
      return null;
    }
    PayloadType payload =
        type.hasRawClass(JsonNode.class) ? PayloadType.json(null) : of(type, mistakes);
    if (payload != null && payload.binding() != null) {
      payload.binding().problemsAsReader().forEach(mistakes::add);
    }
    return payload;
  }

  /** Resolving a type leaves {@code Object} where an argument was not known. */
  private static boolean isVague(JavaType type) {
    return type.getBindings().getTypeParameters().stream()
        .anyMatch(argument ->
            argument.isJavaLangObject() || (!argument.isMapLikeType() && isVague(argument)));
  }

  private @Nullable PayloadType of(JavaType type, Mistakes mistakes) {
    String label = type.getRawClass().getSimpleName();
    if (type.hasRawClass(String.class)) {
      return new PayloadType(label, true, null, null);
    }
    Contract contract = type.getRawClass().getAnnotation(Contract.class);
    if (contract == null) {
      mistakes.add("a payload is a class with @Contract, a String or a JsonNode, and " + label
          + " is none of them");
      return null;
    }
    return mistakes.attempt(() -> {
      ContractSchema schema = contracts.get(idOf(contract, placeholders));
      contracts
          .settings(schema.id().name())
          .aliases()
          .forEach(contracts::nameOf); // Refuses one that is shared.
      return new PayloadType(label, false, schema, Binding.of(type, schema));
    });
  }
}
