package dev.tidings.maven.generate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.tidings.Contract;
import dev.tidings.Key;
import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.JsonType;
import dev.tidings.contracts.Shape;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.NullMarked;
import tools.jackson.databind.JsonNode;

/**
 * Chooses the Java types for one contract version. They are all members of the message's own type.
 */
final class Types {
  private static final TypeName TREE = TypeName.get(JsonNode.class);
  private static final ClassName STRING = ClassName.get(String.class);

  /**
   * A constructor has 255 slots, a {@code long} takes two, and calling it by a handle takes a few.
   */
  private static final int MAX_COMPONENTS = 250;

  private static final int MAX_CONSTANTS = 1_000;
  private static final int MAX_TYPES = 5_000;

  /**
   * Names that generated code uses, or that would be a nuisance beside those of {@code java.lang}.
   */
  private static final List<String> RESERVED = List.of(
      "Object",
      "Record",
      "Enum",
      "Class",
      "String",
      "Long",
      "Boolean",
      "List",
      "Map",
      "Contract",
      "Key",
      "Nullable",
      "NullMarked",
      "JsonNode",
      "JsonCreator",
      "JsonTypeInfo",
      "JsonSubTypes");

  private final ContractSchema schema;
  private final ClassName root;
  private final Set<String> keys;
  private final Optional<Shape> versionField;
  private final Names names = new Names();
  private final Map<List<Object>, ClassName> known = new HashMap<>();
  private final Map<ClassName, TypeSpec.Builder> declared = new LinkedHashMap<>();
  private final Set<Shape> openContainers = new HashSet<>();

  /**
   * Types that have a name and no declaration yet. Going level by level gives the plain names to
   * the outer ones.
   */
  private final Deque<Runnable> pending = new ArrayDeque<>();

  private Types(
      ContractSchema schema, Optional<String> versionField, ClassName root, Set<String> keys) {
    this.schema = schema;
    this.root = root;
    this.keys = keys;
    this.versionField = versionField.flatMap(path -> at(schema.shape(), path));
    RESERVED.forEach(names::take);
    names.take(root.simpleName());
  }

  /** Gives the message's type, with the named top-level properties marked as keys. */
  static TypeSpec of(
      ContractSchema schema, Optional<String> versionField, ClassName name, Set<String> keys) {
    return new Types(schema, versionField, name, keys).build();
  }

  /** Whether a place becomes a type with a component for each property. */
  static boolean isRecord(Shape shape) {
    Set<String> properties = shape.properties().keySet();
    return kindOf(shape).equals(Optional.of(JsonType.OBJECT))
        && (!properties.isEmpty() || shape.otherProperties().isEmpty())
        && properties.size() <= MAX_COMPONENTS
        // To Jackson an empty name means the component's own.
        && !properties.contains("");
  }

  private TypeSpec build() {
    Place place = new Place(schema.shape(), List.of(schema.root()));
    if (isRecord(place.shape())) {
      known.put(identity(place.shape()), root);
      declareObject(root, place);
    } else {
      declared.put(
          root,
          Declarations.wrapper(root, place.shape().description(), typeOf(place, "Value", root)));
    }
    while (!pending.isEmpty()) {
      if (known.size() > MAX_TYPES) {
        throw new ContractException(
            schema.id() + " would need more than " + MAX_TYPES + " Java types");
      }
      pending.remove().run();
    }
    TypeSpec.Builder message = requireNonNull(declared.remove(root));
    declared
        .values()
        .forEach(member -> message.addType(member.addModifiers(Modifier.STATIC).build()));
    return message
        .addAnnotation(AnnotationSpec.builder(Contract.class)
            .addMember("name", "$S", schema.id().name())
            .addMember("version", "$S", schema.id().version())
            .build())
        .addAnnotation(NullMarked.class)
        .build();
  }

  /**
   * The one type of JSON, apart from null, that stands at a place. Properties with no {@code type}
   * mean an object.
   */
  private static Optional<JsonType> kindOf(Shape shape) {
    if (shape.types().equals(Shape.any().types()) && !shape.properties().isEmpty()) {
      return Optional.of(JsonType.OBJECT);
    }
    List<JsonType> types =
        shape.types().stream().filter(type -> type != JsonType.NULL).toList();
    return types.size() == 1 ? Optional.of(types.get(0)) : Optional.empty();
  }

  private TypeName typeOf(Place place, String hint, ClassName owner) {
    String name = place.definition().map(Names::type).orElse(hint);
    return switch (kindOf(place.shape()).orElse(JsonType.NULL)) {
      case NULL -> TREE;
      case BOOLEAN -> TypeName.get(Boolean.class);
      case INTEGER -> Scalars.integer(place);
      case NUMBER -> TypeName.get(BigDecimal.class);
      case STRING -> string(place, name, owner);
      case ARRAY ->
        ParameterizedTypeName.get(
            ClassName.get(List.class),
            place.coversItems() ? content(place.items(), Names.singular(name), owner) : TREE);
      case OBJECT ->
        isRecord(place.shape())
            ? member(identity(place.shape()), name, owner, type -> declareObject(type, place))
            : map(
                place.others().filter(unused -> place.shape().properties().isEmpty()),
                name + "Value",
                owner);
    };
  }

  private TypeName map(Optional<Place> values, String hint, ClassName owner) {
    return ParameterizedTypeName.get(
        ClassName.get(Map.class),
        STRING,
        values.map(place -> content(place, hint, owner)).orElse(TREE));
  }

  /** The type of a list's items or a map's values. Java cannot name a list of itself. */
  private TypeName content(Place place, String hint, ClassName owner) {
    if (openContainers.size() >= Json.MAX_DEPTH || !openContainers.add(place.shape())) {
      return TREE;
    }
    TypeName type = typeOf(place, hint, owner);
    openContainers.remove(place.shape());
    return mayBeNull(place, type) ? Declarations.nullable(type) : type;
  }

  /** A tree holds JSON's null as a node. */
  private static boolean mayBeNull(Place place, TypeName type) {
    return place.shape().allows(JsonType.NULL) && !type.equals(TREE);
  }

  private TypeName string(Place place, String name, ClassName owner) {
    List<String> values = constants(place.shape());
    return values.isEmpty()
        ? Scalars.string(place)
        : member(
            List.of(name, values),
            name,
            owner,
            type -> declared.put(
                type, Declarations.enumeration(type, place.shape().description(), values)));
  }

  /**
   * The strings that may stand at a place, if they suit an enum. A reader meets other versions in
   * the version field.
   */
  private List<String> constants(Shape shape) {
    List<String> values = shape.values().orElse(List.of()).stream()
        .flatMap(value -> value.stringValueOpt().stream())
        .toList();
    boolean suits = values.size() <= MAX_CONSTANTS
        && values.stream().allMatch(value -> value.length() <= MAX_CONSTANTS)
        && !versionField.equals(Optional.of(shape));
    return suits ? values : List.of();
  }

  /** Places that refer to one definition have the same properties, and so share a type. */
  private static List<Object> identity(Shape shape) {
    return List.of(shape.properties(), shape.required(), shape.otherProperties());
  }

  private ClassName member(
      List<Object> identity, String name, ClassName owner, Consumer<ClassName> declare) {
    return known.computeIfAbsent(identity, unused -> {
      ClassName type = newName(name, owner);
      pending.add(() -> declare.accept(type));
      return type;
    });
  }

  private ClassName newName(String name, ClassName owner) {
    return root.nestedClass(names.take(
        name, Names.type(owner.equals(root) ? name + "Type" : owner.simpleName() + name)));
  }

  private void declareObject(ClassName type, Place place) {
    Shape shape = place.shape();
    Set<String> marked = type.equals(root) ? keys : Set.of();
    Optional<String> tag = tagOf(place).filter(name -> !marked.contains(name));
    if (tag.isEmpty()) {
      declared.put(type, record(type, place, "", marked));
      return;
    }
    Map<String, ClassName> subtypes = new LinkedHashMap<>();
    for (String value : constants(shape.property(tag.get()).orElseThrow())) {
      subtypes.put(value, newName(Names.type(value), type));
    }
    declared.put(type, Declarations.union(type, shape.description(), tag.get(), subtypes));
    subtypes.forEach((value, subtype) -> declared.put(
        subtype,
        record(
                subtype,
                new Place(shape.where(tag.get(), value), place.declared()),
                tag.get(),
                marked)
            .addSuperinterface(type)));
  }

  /** The property whose value tells the alternatives of an object apart. */
  private Optional<String> tagOf(Place place) {
    Shape shape = place.shape();
    if (!place.isUnion()) {
      return Optional.empty();
    }
    return shape.required().stream()
        .filter(name -> shape
            .property(name)
            .filter(tag -> tag.types().equals(Set.of(JsonType.STRING)))
            .map(this::constants)
            .filter(values -> values.size() > 1 && !values.contains(""))
            .filter(values -> values.stream()
                .map(value -> shape.where(name, value))
                .allMatch(
                    variant -> isRecord(variant) && !identity(variant).equals(identity(shape))))
            .isPresent())
        .findFirst();
  }

  private TypeSpec.Builder record(ClassName type, Place place, String tag, Set<String> marked) {
    Map<String, Shape> properties = new LinkedHashMap<>(place.shape().properties());
    properties.remove(tag);
    Set<String> required = place.shape().required();
    Names scope = new Names();
    // A property that is a Java name already keeps it, whatever comes before it.
    Map<String, String> fields = new HashMap<>();
    properties.keySet().stream()
        .sorted(Comparator.comparing(name -> !Names.component(name).equals(name)))
        .forEach(name -> fields.put(name, scope.take(Names.component(name))));
    List<Declarations.Component> components = new ArrayList<>();
    properties.forEach((name, shape) -> {
      Place value = place.property(name, shape);
      TypeName held = typeOf(value, Names.type(name), type);
      if (!required.contains(name) || mayBeNull(value, held)) {
        held = Declarations.nullable(held);
      } else if (held.isBoxedPrimitive() && properties.size() < MAX_COMPONENTS / 2) {
        held = held.unbox();
      }
      String field = requireNonNull(fields.get(name));
      ParameterSpec.Builder parameter = ParameterSpec.builder(held, field);
      if (marked.contains(name)) {
        parameter.addAnnotation(Key.class);
      }
      if (!field.equals(name)) {
        parameter.addAnnotation(Declarations.named(name));
      }
      components.add(new Declarations.Component(parameter.build(), shape.description()));
    });
    if (place.others().isPresent()) {
      ParameterSpec others = ParameterSpec.builder(
              map(place.others(), "Other", type), scope.take("otherProperties"))
          .addAnnotation(JsonAnyGetter.class)
          .addAnnotation(JsonAnySetter.class)
          // Jackson would take a key of the component's own name for the whole map.
          .addAnnotation(Declarations.named("\0"))
          .build();
      components.add(new Declarations.Component(
          others, Optional.of("the properties that the schema allows without naming them")));
    }
    return Declarations.record(
        type, tag.isEmpty() ? place.shape().description() : Optional.empty(), components);
  }

  private static Optional<Shape> at(Shape shape, String path) {
    int dot = path.indexOf('.');
    return dot < 0
        ? shape.property(path)
        : shape
            .property(path.substring(0, dot))
            .flatMap(inner -> at(inner, path.substring(dot + 1)));
  }
}
