package dev.tidings.internal.payload;

import static java.util.Objects.requireNonNull;

import dev.tidings.InvalidMessageException;
import dev.tidings.Key;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Shape;
import dev.tidings.contracts.Violation;
import dev.tidings.contracts.binding.Binding;
import dev.tidings.contracts.binding.BindingException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/**
 * How one kind of payload is written and read.
 *
 * @param label a short name, for messages and handler names
 * @param text whether it is a {@code String}
 * @param schema its contract, if it has one
 * @param binding how its class maps to JSON, if it is not text or a tree
 */
public record PayloadType(
    String label,
    boolean text,
    @Nullable ContractSchema schema,
    @Nullable Binding<Object> binding) {

  /** Gives the type of JSON trees, held to a contract or not. */
  public static PayloadType json(@Nullable ContractSchema schema) {
    return new PayloadType("JsonNode", false, schema, null);
  }

  /** Gives a type that a method declares, with the type variables that its owner fills in. */
  public static JavaType resolve(Type declared, Method method, Class<?> owner) {
    var types = Json.mapper().getTypeFactory();
    return types.resolveMemberType(
        declared,
        types.constructType(owner).findSuperType(method.getDeclaringClass()).getBindings());
  }

  /** Gives its contract's name and version, if it has one. */
  public @Nullable ContractId contract() {
    return schema == null ? null : schema.id();
  }

  /** Gives the JSON names of its {@link Key} fields. */
  public List<String> keyFields() {
    return binding == null ? List.of() : binding.propertiesAnnotatedWith(Key.class);
  }

  /** Gives the values of key fields as one text. */
  public static String keyOf(List<String> fields, JsonNode tree) {
    return fields.stream()
        .map(tree::path)
        .map(value -> value.isValueNode() ? value.asString() : value.toString())
        .collect(Collectors.joining("\u001f"));
  }

  /** Gives what its JSON may hold. */
  public Shape shape() {
    return schema == null ? Shape.any() : schema.shape();
  }

  /**
   * Gives the topic that was stated, or else the contract's name; with neither, notes the mistake
   * and gives null.
   */
  public @Nullable String topic(String stated, Mistakes mistakes) {
    if (stated.isEmpty() && schema == null) {
      mistakes.add(
          "a " + label + " has no contract to name its topic, so the annotation must give one");
      return null;
    }
    return stated.isEmpty() ? requireNonNull(schema).id().name() : stated;
  }

  /**
   * Gives a payload that is not text as the tree that a writer may send.
   *
   * @throws InvalidMessageException if it breaks its contract
   */
  public JsonNode toTree(Object payload) {
    JsonNode tree;
    try {
      tree = binding == null ? (JsonNode) payload : binding.toTree(payload);
    } catch (BindingException e) {
      throw new InvalidMessageException(
          "The " + label + " cannot be written as JSON: " + e.getMessage(), e);
    }
    if (tree.isMissingNode()) {
      throw new InvalidMessageException(
          "The payload is a missing node, which is no JSON value", null);
    }
    if (schema != null) {
      List<Violation> violations = schema.validateAsWriter(tree);
      if (!violations.isEmpty()) {
        throw new InvalidMessageException(schema.id(), violations);
      }
    }
    return tree;
  }
}
