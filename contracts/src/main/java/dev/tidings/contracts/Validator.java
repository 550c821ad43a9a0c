package dev.tidings.contracts;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.path.NodePath;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A subschema compiled for networknt, which applies subschemas and checks sizes and presence.
 * References are already resolved here, so it never loads anything, and {@link ValueKeywords}
 * stands in where it is inexact or can be stalled.
 */
final class Validator extends Schema {
  private static final Set<String> LIBRARY_KEYWORDS = Set.of(
      "allOf",
      "anyOf",
      "oneOf",
      "not",
      "if",
      "properties",
      "patternProperties",
      "additionalProperties",
      "unevaluatedProperties",
      "propertyNames",
      "required",
      "dependencies",
      "dependentRequired",
      "dependentSchemas",
      "minProperties",
      "maxProperties",
      "items",
      "prefixItems",
      "unevaluatedItems",
      "contains",
      "minItems",
      "maxItems");

  private static final SchemaRegistry REGISTRY = SchemaRegistry.builder()
      .defaultDialectId(com.networknt.schema.dialect.DialectId.DRAFT_2020_12)
      .schemaRegistryConfig(SchemaRegistryConfig.builder()
          .locale(Locale.ENGLISH)
          .regularExpressionFactory(Regex::new)
          .build())
      .build();

  private static final Map<Draft, Compiler> COMPILERS = new ConcurrentHashMap<>();

  private final SchemaNode node;

  /** All its keywords, if none of them has a subschema. */
  private @Nullable List<KeywordValidator> checks;

  private Validator(SchemaNode node, JsonNode json, Compiler compiler) {
    super(
        null,
        true,
        false,
        null,
        "",
        true,
        json,
        compiler,
        null,
        SchemaLocation.DOCUMENT.append(node.pointer().toString()),
        null);
    this.node = node;
  }

  static Validator of(SchemaNode node) {
    return of(node, node.json());
  }

  private static Validator of(SchemaNode node, JsonNode json) {
    Validator validator =
        new Validator(node, json, COMPILERS.computeIfAbsent(node.draft(), Compiler::new));
    List<KeywordValidator> keywords = validator.getValidators();
    if (keywords.stream().allMatch(ValueKeywords.Check.class::isInstance)) {
      validator.checks = List.copyOf(keywords);
    }
    return validator;
  }

  SchemaNode node() {
    return node;
  }

  /**
   * Most subschemas only test a value, and have no need of the trail that networknt keeps for each
   * keyword.
   */
  @Override
  public void validate(ExecutionContext context, JsonNode value, JsonNode root, NodePath path) {
    if (checks == null) {
      super.validate(context, value, root, path);
      return;
    }
    for (int i = 0; i < checks.size(); i++) {
      checks.get(i).validate(context, value, root, path);
    }
  }

  private static Dialect dialectOf(Draft draft) {
    return switch (draft) {
      case DRAFT_4 -> com.networknt.schema.dialect.Dialects.getDraft4();
      case DRAFT_6 -> com.networknt.schema.dialect.Dialects.getDraft6();
      case DRAFT_7 -> com.networknt.schema.dialect.Dialects.getDraft7();
      case DRAFT_2019_09 -> com.networknt.schema.dialect.Dialects.getDraft201909();
      case DRAFT_2020_12 -> com.networknt.schema.dialect.Dialects.getDraft202012();
    };
  }

  private static final class Compiler extends SchemaContext {
    Compiler(Draft draft) {
      super(dialectOf(draft), REGISTRY);
    }

    @Override
    public Schema newSchema(SchemaLocation location, JsonNode json, Schema parent) {
      SchemaNode owner = ((Validator) parent).node;
      // All the trues and falses of a tree are one object each, so they have no place to be looked
      // up by.
      return json.isObject() ? owner.document().nodeOf(json).validator() : of(owner, json);
    }

    @Override
    public @Nullable KeywordValidator newValidator(
        SchemaLocation location, String keyword, JsonNode value, Schema parent) {
      SchemaNode owner = ((Validator) parent).node;
      if (parent.getSchemaNode().isBoolean()) {
        return ValueKeywords.constant(location, value);
      }
      if (!owner.has(keyword)) {
        return null;
      }
      if (owner.targets().containsKey(keyword)) {
        return new Reference(keyword, location, owner);
      }
      return LIBRARY_KEYWORDS.contains(keyword)
          ? super.newValidator(location, keyword, value, parent)
          : ValueKeywords.compile(keyword, location, owner);
    }
  }

  private record Reference(
      String keyword,
      SchemaLocation location,
      SchemaNode owner,
      @Nullable SchemaNode fixed) implements KeywordValidator {
    Reference(String keyword, SchemaLocation location, SchemaNode owner) {
      this(keyword, location, owner, keyword.equals("$ref") ? owner.ref().orElseThrow() : null);
    }

    @Override
    public void validate(ExecutionContext context, JsonNode value, JsonNode root, NodePath path) {
      Validation validation = (Validation) context;
      validation.follow(
          fixed != null ? fixed : owner.target(keyword, validation.scope()), value, root, path);
    }

    @Override
    public String getKeyword() {
      return keyword;
    }

    @Override
    public SchemaLocation getSchemaLocation() {
      return location;
    }
  }
}
