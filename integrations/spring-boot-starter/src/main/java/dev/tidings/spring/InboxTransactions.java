package dev.tidings.spring;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/** The inbox opens its transaction outside a handler's proxy, so the handler can only join it. */
final class InboxTransactions {
  private static final List<String> ANNOTATIONS = List.of(
      "org.springframework.transaction.annotation.Transactional",
      "jakarta.transaction.Transactional");
  private static final Set<String> LEAVING = Set.of("REQUIRES_NEW", "NOT_SUPPORTED", "NEVER");

  private InboxTransactions() {}

  static void check(Method handler, Class<?> type, Consumer<String> mistakes) {
    Stream.<AnnotatedElement>of(handler, type)
        .map(element -> MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY))
        .flatMap(found -> ANNOTATIONS.stream().map(found::<Annotation>get))
        .filter(MergedAnnotation::isPresent)
        .findFirst()
        .map(annotation -> annotation.filterDefaultValues().asMap())
        .orElse(Map.of())
        .forEach((name, value) -> {
          if (value instanceof Enum<?> kind && LEAVING.contains(kind.name())) {
            mistakes.accept(
                "@Transactional with " + value + " leaves the inbox's transaction, so the"
                    + " handler could take effect twice; remove it");
          } else if (name.equals("isolation") || name.startsWith("timeout")) {
            mistakes.accept("the " + name + " of @Transactional would be ignored, since the handler"
                + " joins the inbox's transaction; remove it");
          }
        });
  }
}
