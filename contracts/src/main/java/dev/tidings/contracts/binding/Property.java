package dev.tidings.contracts.binding;

import com.fasterxml.jackson.annotation.Nulls;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedTypeVariable;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.BeanPropertyDefinition;

/** One property of a record or a bean, with all the members that make it up. */
final class Property {
  private final Class<?> owner;
  private final BeanPropertyDefinition definition;
  private final JavaType type;
  private final List<AnnotatedElement> declarations = new ArrayList<>();

  Property(Class<?> owner, BeanPropertyDefinition definition, JavaType type) {
    this.owner = owner;
    this.definition = definition;
    this.type = type;
    Stream.of(definition.getField(), definition.getGetter(), definition.getSetter())
        .filter(Objects::nonNull)
        .forEach(member -> declarations.add(member.getAnnotated()));
    if (definition.hasSetter()) {
      declarations.add(definition.getSetter().getAnnotated().getParameters()[0]);
    }
    AnnotatedParameter parameter = definition.getConstructorParameter();
    if (parameter != null && parameter.getOwner().getMember() instanceof Executable creator) {
      declarations.add(creator.getParameters()[parameter.getIndex()]);
    }
    // Jackson drops a private field that it has no use for, and never sees a record component.
    for (Class<?> each = owner; each != null; each = each.getSuperclass()) {
      Arrays.stream(each.getDeclaredFields())
          .filter(field -> field.getName().equals(definition.getInternalName()))
          .forEach(declarations::add);
    }
    if (owner.isRecord()) {
      Arrays.stream(owner.getRecordComponents())
          .filter(part -> part.getName().equals(definition.getInternalName()))
          .forEach(declarations::add);
    }
  }

  /** Its name in JSON. */
  String name() {
    return definition.getName();
  }

  /** Its name in JSON, then the others that it is read by. */
  List<String> names() {
    return Stream.concat(
            Stream.of(name()),
            definition.findAliases().stream().map(alias -> alias.getSimpleName()))
        .toList();
  }

  JavaType type() {
    return type;
  }

  <A extends Annotation> Optional<A> annotation(Class<A> annotation) {
    return Optional.ofNullable(definition.getPrimaryMember())
        .map(merged -> merged.getAnnotation(annotation))
        .or(() -> declarations.stream()
            .map(each -> each.getAnnotation(annotation))
            .filter(Objects::nonNull)
            .findFirst());
  }

  List<AnnotatedElement> declarations() {
    return declarations;
  }

  boolean isAnnotated(Class<? extends Annotation> annotation) {
    return annotation(annotation).isPresent();
  }

  /**
   * Whether its type is declared never to be null: in {@code @NullMarked} code, and not
   * {@code @Nullable}.
   */
  boolean isNonNull() {
    return isNullMarked()
        && declarations.stream()
            .noneMatch(each -> has(each, "Nullable") || isNullable(typeOf(each)));
  }

  /** Whether Jackson is told to put something else in place of a null. */
  boolean replacesNull() {
    Nulls nulls = definition.getMetadata().getValueNulls();
    return nulls == Nulls.AS_EMPTY || nulls == Nulls.SKIP;
  }

  /** Whether a new bean gives it a value of its own, which stays if the message has none. */
  boolean hasInitialValue() {
    if (owner.isRecord() || definition.hasConstructorParameter()) {
      return false;
    }
    try {
      var constructor = owner.getDeclaredConstructor();

      for (AnnotatedElement each : declarations) {
        if (each instanceof Field field
            && field.trySetAccessible()
            && constructor.trySetAccessible()) {
          Object value = field.get(constructor.newInstance());
          return value != null
              && !(type.isPrimitive()
                  && Set.of("0", "0.0", "false", "\0").contains(value.toString()));
        }
      }
      return false;
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  /** Its name in Java, such as {@code Order.total}. */
  @Override
  public String toString() {
    return owner.getSimpleName() + "." + definition.getInternalName();
  }

  private boolean isNullMarked() {
    List<AnnotatedElement> scopes = new ArrayList<>();
    Class<?> declaring = definition.getPrimaryMember() == null
        ? owner
        : definition.getPrimaryMember().getDeclaringClass();
    for (Class<?> each = declaring; each != null; each = each.getEnclosingClass()) {
      scopes.add(each);
    }
    scopes.addAll(List.of(declaring.getPackage(), declaring.getModule()));
    return scopes.stream()
        .filter(scope -> has(scope, "NullMarked") || has(scope, "NullUnmarked"))
        .findFirst()
        .filter(scope -> has(scope, "NullMarked"))
        .isPresent();
  }

  private static boolean isNullable(AnnotatedType type) {
    return has(type, "Nullable")
        || (type instanceof AnnotatedTypeVariable variable
            && Arrays.stream(variable.getAnnotatedBounds())
                .anyMatch(bound -> has(bound, "Nullable")));
  }

  private static AnnotatedType typeOf(AnnotatedElement declaration) {
    if (declaration instanceof Field field) {
      return field.getAnnotatedType();
    }
    if (declaration instanceof Method method) {
      return method.getAnnotatedReturnType();
    }
    return declaration instanceof Parameter parameter
        ? parameter.getAnnotatedType()
        : ((RecordComponent) declaration).getAnnotatedType();
  }

  /** By simple name, since many libraries have a {@code Nullable}. */
  private static boolean has(AnnotatedElement element, String annotation) {
    return Arrays.stream(element.getAnnotations())
        .anyMatch(each -> each.annotationType().getSimpleName().equals(annotation));
  }
}
