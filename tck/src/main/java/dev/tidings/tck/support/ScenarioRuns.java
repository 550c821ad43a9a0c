package dev.tidings.tck.support;

import dev.tidings.tck.BrokerFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.ServiceLoader.Provider;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Gives each run of a {@link Scenario} its stage. JUnit closes what is kept in its stores. */
final class ScenarioRuns implements TestTemplateInvocationContextProvider {
  private static final Namespace STORE = Namespace.create(ScenarioRuns.class);

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    List<Provider<BrokerFixture>> fixtures =
        ServiceLoader.load(BrokerFixture.class).stream().toList();
    if (fixtures.isEmpty()) {
      throw new ExtensionConfigurationException("There is no broker to test on. Implement "
          + "BrokerFixture, and name your class in META-INF/services/"
          + BrokerFixture.class.getName());
    }
    // All start before any scenario runs, since a broker starts slowly on a busy machine.
    ExtensionContext.Store store = context.getRoot().getStore(STORE);
    List<TestTemplateInvocationContext> runs = new ArrayList<>();
    for (Provider<BrokerFixture> fixture : fixtures) {
      runs.add(new Run(
          fixture,
          store.getOrComputeIfAbsent(fixture.type(), type -> start(fixture), BrokerFixture.class)));
    }
    return runs.stream();
  }

  private static BrokerFixture start(Provider<BrokerFixture> fixture) {
    BrokerFixture broker = fixture.get();
    broker.start();
    return broker;
  }

  private record Run(Provider<BrokerFixture> fixture, BrokerFixture shared)
      implements TestTemplateInvocationContext, ParameterResolver {
    @Override
    public String getDisplayName(int index) {
      return fixture.type().getSimpleName();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Stage.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getStore(STORE)
          .getOrComputeIfAbsent(
              Stage.class, type -> new Stage(shared, () -> start(fixture)), Stage.class);
    }
  }
}
