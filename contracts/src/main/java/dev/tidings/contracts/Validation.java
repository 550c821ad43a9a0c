package dev.tidings.contracts;

import com.networknt.schema.Error;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.path.NodePath;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** One run of the validator over one value, with bounded memory and work. */
final class Validation extends ExecutionContext {
  private static final ExecutionConfig CONFIG =
      ExecutionConfig.builder().locale(Locale.ENGLISH).build();
  private static final int MAX_ERRORS = 5 * Violation.LIMIT;

  /**
   * A result that took fewer references is cheaper to work out again, as for the items of a long
   * array.
   */
  private static final int WORTH_REMEMBERING = 16;

  /**
   * Work that cannot be remembered may be done again this often, and so many times more for each
   * new piece.
   */
  private static final int FREE_REPEATS = 2_000;

  private static final int REPEATS_PER_RESULT = 50;

  private long followed;
  private boolean repeating;
  private long repeats;
  private boolean dynamic;
  private @Nullable Map<SchemaNode, IdentityHashMap<JsonNode, List<Error>>> results;
  private @Nullable IdentityHashMap<Error, SchemaNode> raisedBy;

  private Validation() {
    super(CONFIG);
  }

  /** A violation, with its place as a pointer. */
  record Failure(JsonPointer pointer, Violation violation) {}

  static boolean accepts(SchemaNode schema, JsonNode value) {
    try {
      return run(schema, value).getErrors().isEmpty();
    } catch (TooCostly e) {
      return false;
    }
  }

  static List<Failure> failures(SchemaNode schema, JsonNode value) {
    try {
      Validation run = run(schema, value);
      return run.getErrors().isEmpty()
          ? List.of()
          : run.getErrors().stream().limit(MAX_ERRORS).map(run::explain).toList();
    } catch (TooCostly e) {
      return List.of(new Failure(JsonPointer.empty(), tooCostly(e, value)));
    }
  }

  static Violation tooCostly(TooCostly cause, JsonNode value) {
    return new Violation(
        "$", "limit", Excerpt.of(value), "cannot be validated: " + cause.getMessage());
  }

  private static Validation run(SchemaNode schema, JsonNode value) {
    Validation run = new Validation();
    try {
      schema.validator().validate(run, value);
    } catch (StackOverflowError e) {
      throw new TooCostly("it is nested too deeply for its schema");
    }
    return run;
  }

  @Override
  public void addError(Error error) {
    if (getErrors().size() < MAX_ERRORS) {
      super.addError(error);
      if (error.getProperty() != null
          && isUndeclared(error)
          && getEvaluationSchema().peekLast() instanceof Validator schema) {
        if (raisedBy == null) {
          raisedBy = new IdentityHashMap<>();
        }
        if (raisedBy.size() < MAX_ERRORS) {
          raisedBy.put(error, schema.node());
        }
      }
    }
  }

  /** The resources that evaluation has passed through, outermost first. */
  List<Resource> scope() {
    dynamic = true;
    return getEvaluationSchema().stream()
        .map(schema -> ((Validator) schema).node().resource())
        .toList();
  }

  /**
   * Applies a reference's target. Where the branches of a recursive schema each lead to the same
   * part of a message, the work would double with each level, so results are remembered.
   */
  void follow(SchemaNode target, JsonNode value, JsonNode root, NodePath path) {
    int before = getErrors().size();
    if (before >= MAX_ERRORS) {
      return;
    }
    List<Error> known = recall(target, value, path);
    if (known != null) {
      // A verdict alone will not do where it depends on the way there, or where what was evaluated
      // counts too.
      if (!dynamic && !evaluatedPartsCount()) {
        known.forEach(this::addError);
        return;
      }
    }
    boolean wasRepeating = repeating;
    repeating |= known != null;
    long start = followed++;
    if (repeating && ++repeats > FREE_REPEATS + REPEATS_PER_RESULT * (followed - repeats)) {
      throw new TooCostly("its schema's branches would read the same parts too often");
    }
    target.validator().validate(this, value, root, path);
    repeating = wasRepeating;
    if (known == null && followed - start > WORTH_REMEMBERING) {
      remember(
          target, value, getErrors().subList(before, Math.min(getErrors().size(), before + 3)));
    }
  }

  private @Nullable List<Error> recall(SchemaNode target, JsonNode value, NodePath path) {
    IdentityHashMap<JsonNode, List<Error>> byValue = results == null ? null : results.get(target);
    List<Error> known = byValue == null ? null : byValue.get(value);
    // One node stands for every null or 1 of a message, and its errors name the place where it was
    // met.
    boolean elsewhere = known != null
        && !known.isEmpty()
        && !value.isContainer()
        && !path.equals(known.get(0).getInstanceLocation());
    return elsewhere ? null : known;
  }

  private void remember(SchemaNode target, JsonNode value, List<Error> errors) {
    if (results == null) {
      results = new HashMap<>();
    }
    results
        .computeIfAbsent(target, unused -> new IdentityHashMap<>())
        .put(value, List.copyOf(errors));
  }

  /**
   * Whether a schema that is being applied to the current value has an {@code unevaluated} keyword.
   */
  private boolean evaluatedPartsCount() {
    Iterator<Schema> schemas = getEvaluationSchema().descendingIterator();
    Iterator<Object> keywords = getEvaluationSchemaPath().descendingIterator();
    while ((isUnevaluatedPropertiesPresent() || isUnevaluatedItemsPresent()) && schemas.hasNext()) {
      Schema schema = schemas.next();
      if (SchemaNode.DESCENDING.contains(keywords.next().toString())) {
        return false;
      }
      if (schema.hasKeyword("unevaluatedProperties") || schema.hasKeyword("unevaluatedItems")) {
        return true;
      }
    }
    return false;
  }

  private static boolean isUndeclared(Error error) {
    return "additionalProperties".equals(error.getKeyword())
        || "unevaluatedProperties".equals(error.getKeyword());
  }

  private Failure explain(Error error) {
    String path = "$";
    JsonPointer pointer = JsonPointer.empty();
    NodePath place = error.getInstanceLocation();
    for (int i = 0; i < place.getNameCount(); i++) {
      Object step = place.getElement(i);
      path = step instanceof String name ? Violation.pathOf(path, name) : path + "[" + step + "]";
      pointer = pointer.appendProperty(step.toString());
    }
    return new Failure(pointer, violation(error, path));
  }

  private Violation violation(Error error, String path) {
    String rule = error.getKeyword();
    String property = error.getProperty();
    JsonNode value = error.getInstanceNode();
    if (property != null && rule.equals("required")) {
      return new Violation(Violation.pathOf(path, property), rule, "absent", "is required");
    }
    if (property != null && isUndeclared(error)) {
      SchemaNode schema = raisedBy == null ? null : raisedBy.get(error);
      return WriterRule.undeclared(
          path,
          property,
          rule,
          value.path(property),
          schema == null ? Set.of() : Shape.of(schema).names());
    }
    String message = Excerpt.line(error.getMessage(), 300);
    return new Violation(path, rule, value == null ? "absent" : Excerpt.of(value), message);
  }
}
