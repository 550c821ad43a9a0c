package dev.tidings.maven.generate;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** The Java declarations that types are made of. */
final class Declarations {
  private Declarations() {}

  /** A record's component, and what its Javadoc says of it. */
  record Component(ParameterSpec parameter, Optional<String> description) {}

  static TypeName nullable(TypeName type) {
    return type.annotated(AnnotationSpec.builder(Nullable.class).build());
  }

  static AnnotationSpec named(String property) {
    return AnnotationSpec.builder(JsonProperty.class)
        .addMember("value", "$S", property)
        .build();
  }

  static TypeSpec.Builder record(
      ClassName name, Optional<String> description, List<Component> components) {
    TypeSpec.Builder type = described(TypeSpec.recordBuilder(name), description);
    String gap = description.isPresent() ? "\n" : "";
    for (Component component : components) {
      if (component.description().isPresent()) {
        type.addJavadoc(
            "$L@param $N $L\n",
            gap,
            component.parameter(),
            Javadoc.of(component.description().get()));
        gap = "";
      }
    }
    return type.recordConstructor(MethodSpec.constructorBuilder()
        .addParameters(components.stream().map(Component::parameter).toList())
        .build());
  }

  /** A record that stands for a whole message that is not an object of named properties. */
  static TypeSpec.Builder wrapper(ClassName name, Optional<String> description, TypeName content) {
    ParameterSpec value =
        ParameterSpec.builder(content, "value").addAnnotation(JsonValue.class).build();
    return record(name, description, List.of(new Component(value, Optional.empty())))
        .addMethod(MethodSpec.methodBuilder("of")
            .addAnnotation(AnnotationSpec.builder(JsonCreator.class)
                .addMember("mode", "$T.DELEGATING", JsonCreator.Mode.class)
                .build())
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
            .addParameter(content, "value")
            .returns(name)
            .addStatement("return new $T(value)", name)
            .build());
  }

  static TypeSpec.Builder enumeration(
      ClassName name, Optional<String> description, List<String> values) {
    TypeSpec.Builder type = described(TypeSpec.enumBuilder(name), description);
    Names constants = new Names();
    // A value that is a constant's name already keeps it, whatever comes before it.
    Map<String, String> kept = new HashMap<>();
    values.stream()
        .filter(value -> Names.constant(value).equals(value))
        .forEach(value -> kept.put(value, constants.take(value)));
    for (String value : values) {
      type.addEnumConstant(
          kept.computeIfAbsent(value, other -> constants.take(Names.constant(other))),
          TypeSpec.anonymousClassBuilder("$S", value).build());
    }
    return type.addField(String.class, "json", Modifier.PRIVATE, Modifier.FINAL)
        .addMethod(MethodSpec.constructorBuilder()
            .addParameter(String.class, "json")
            .addStatement("this.json = json")
            .build())
        .addMethod(MethodSpec.methodBuilder("json")
            .addJavadoc("The value as messages spell it.\n")
            .addAnnotation(JsonValue.class)
            .addModifiers(Modifier.PUBLIC)
            .returns(String.class)
            .addStatement("return json")
            .build());
  }

  /** A sealed interface whose subtypes are told apart by the value of one property. */
  static TypeSpec.Builder union(
      ClassName name, Optional<String> description, String tag, Map<String, ClassName> subtypes) {
    AnnotationSpec.Builder listing = AnnotationSpec.builder(JsonSubTypes.class);
    subtypes.forEach((value, subtype) -> listing.addMember(
        "value",
        "$L",
        AnnotationSpec.builder(JsonSubTypes.Type.class)
            .addMember("value", "$T.class", subtype)
            .addMember("name", "$S", value)
            .build()));
    return described(TypeSpec.interfaceBuilder(name), description)
        .addModifiers(Modifier.SEALED)
        .addAnnotation(AnnotationSpec.builder(JsonTypeInfo.class)
            .addMember("use", "$T.NAME", JsonTypeInfo.Id.class)
            .addMember("property", "$S", tag)
            .build())
        .addAnnotation(listing.build());
  }

  private static TypeSpec.Builder described(TypeSpec.Builder type, Optional<String> description) {
    description.ifPresent(text -> type.addJavadoc("$L\n", Javadoc.of(text)));
    return type.addModifiers(Modifier.PUBLIC);
  }
}
