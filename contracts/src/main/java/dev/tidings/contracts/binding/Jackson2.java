package dev.tidings.contracts.binding;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the annotations of Jackson 2's databind. Jackson 3 ignores them, so a serializer that masks
 * a value, say, would silently not run.
 */
final class Jackson2 {
  private static final String OLD = "com.fasterxml.jackson.databind.annotation.";
  private static final String NEW = "tools.jackson.databind.annotation.";
  private static final Set<String> FOR_READING =
      Set.of("JsonDeserialize", "JsonPOJOBuilder", "JsonValueInstantiator");
  private static final Set<String> FOR_WRITING = Set.of("JsonSerialize", "JsonAppend");

  private Jackson2() {}

  /** Describes each one on a class, or on what it inherits from, that has no twin beside it. */
  static List<String> problems(Class<?> type, boolean reading) {
    return problems(hierarchy(type).toList(), reading);
  }

  /** Does the same for the declarations of one property. */
  static List<String> problems(List<? extends AnnotatedElement> declarations, boolean reading) {
    Set<Class<?>> found = new LinkedHashSet<>();
    declarations.forEach(declaration -> collect(declaration, found));
    List<String> names = found.stream().map(Class::getName).toList();
    return names.stream()
        .filter(name -> name.startsWith(OLD))
        .map(name -> name.substring(OLD.length()))
        .filter(name -> !(reading ? FOR_WRITING : FOR_READING).contains(name))
        .filter(name -> !names.contains(NEW + name))
        .map(name -> "@" + name + " is Jackson 2's, and would be ignored; use " + NEW + name)
        .toList();
  }

  private static Stream<Class<?>> hierarchy(Class<?> type) {
    return Stream.concat(
        Stream.of(type),
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .flatMap(Jackson2::hierarchy));
  }

  private static void collect(AnnotatedElement declaration, Set<Class<?>> found) {
    for (Annotation annotation : declaration.getDeclaredAnnotations()) {
      Class<?> type = annotation.annotationType();
      if (found.add(type) && type.isAnnotationPresent(JacksonAnnotationsInside.class)) {
        collect(type, found);
      }
    }
  }
}
