package dev.tidings.testkit;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Starts and ends each test's use of a {@link TestBus}. */
final class JUnitExtension implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(JUnitExtension.class);
  private static final boolean SPRING = ReflectionSupport.tryToLoadClass(
          "org.springframework.test.context.TestContext")
      .toOptional()
      .isPresent();

  private record Turn(TestBus bus, Runnable end) {}

  @Override
  public void beforeEach(ExtensionContext context) throws InterruptedException {
    Optional<TestBus> shared = SPRING ? SpringSupport.find(context) : Optional.empty();
    if (shared.isPresent()) {
      TestBus bus = shared.get();
      bus.takeTurn();
      context.getStore(NAMESPACE).put(Turn.class, new Turn(bus, bus::endTurn));
    } else {
      Sandbox sandbox = new Sandbox(settings(context), view -> view);
      context.getStore(NAMESPACE).put(Turn.class, new Turn(new TestBus(sandbox), sandbox::close));
    }
  }

  /** Gives those of the innermost class that has the annotation. */
  private static List<String> settings(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getTestClass(), TidingsTest.class)
        .map(annotation -> List.of(annotation.settings()))
        .orElseGet(() -> context.getParent().map(JUnitExtension::settings).orElse(List.of()));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Turn turn = context.getStore(NAMESPACE).remove(Turn.class, Turn.class);
    if (turn != null) {
      turn.end().run();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestBus.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Turn turn = context.getStore(NAMESPACE).get(Turn.class, Turn.class);
    if (turn == null) {
      throw new ParameterResolutionException("A TestBus belongs to one test, so take it as a"
          + " parameter of a @Test, @BeforeEach or @AfterEach method");
    }
    return turn.bus();
  }
}
