package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.SchemaNode;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Properties of an object, or items of an array, that some subschemas treat alike: one name, the
 * names that match the same patterns, one position, or all further positions.
 *
 * @param limit the formula that keeps their values within a domain
 * @param subschemas what a subschema applies to them, apart from its unevaluated keyword
 * @param isDeclaredBy whether a subschema lets a writer send them
 */
record Member(
    Kind kind,
    Function<Domain, Formula> limit,
    Function<SchemaNode, List<SchemaNode>> subschemas,
    Predicate<SchemaNode> isDeclaredBy) {
  String unevaluatedKeyword() {
    return kind == Kind.OBJECT ? "unevaluatedProperties" : "unevaluatedItems";
  }
}
