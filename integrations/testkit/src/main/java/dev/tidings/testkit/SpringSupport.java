package dev.tidings.testkit;

import dev.tidings.Extension;
import dev.tidings.Tidings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.BootstrapWith;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** Puts the bus of a Spring test's context in a sandbox. It is loaded only where Spring is. */
final class SpringSupport implements ContextCustomizerFactory {
  /** Gives the test bus of the test's application context, if the test has a context. */
  static Optional<TestBus> find(ExtensionContext test) {
    Class<?> type = test.getRequiredTestClass();
    if (!TestContextAnnotationUtils.hasAnnotation(type, BootstrapWith.class)
        && !TestContextAnnotationUtils.hasAnnotation(type, ContextConfiguration.class)) {
      return Optional.empty();
    }
    ApplicationContext context = SpringExtension.getApplicationContext(test);
    Tidings bus = context.getBeanProvider(Tidings.class).getIfAvailable();
    if (bus == null) {
      throw new IllegalStateException(
          "@TidingsTest found no bus in the application context. Add"
              + " dev.tidings:tidings-spring-boot-starter, and use @SpringBootTest rather than a slice");
    }
    context
        .getBean(Sandbox.class)
        .adopt(bus, context.getBeansOfType(Extension.class).values());
    return Optional.of(context.getBean(TestBus.class));
  }

  @Override
  public @Nullable ContextCustomizer createContextCustomizer(
      Class<?> type, List<ContextConfigurationAttributes> attributes) {
    TidingsTest annotation =
        TestContextAnnotationUtils.findMergedAnnotation(type, TidingsTest.class);
    return annotation == null ? null : new Customizer(List.of(annotation.settings()));
  }

  /** Tests whose customizers are equal share a context. */
  private record Customizer(List<String> settings) implements ContextCustomizer {
    @Override
    public void customizeContext(
        ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
      Binder binder = Binder.get(context.getEnvironment());
      Sandbox sandbox = new Sandbox(
          settings, view -> view.withPlaceholders(context.getEnvironment()::getProperty));
      binder
          .bind("tidings.contracts.dir", String.class)
          .ifBound(dir -> sandbox.setUnlessSet("contracts.dir", dir));
      Map<String, Object> overrides = new LinkedHashMap<>();
      sandbox
          .start(binder
              .bind("tidings.brokers", Bindable.mapOf(String.class, Object.class))
              .orElseGet(Map::of)
              .keySet())
          .forEach((key, value) -> overrides.put("tidings." + key, value));
      context
          .getEnvironment()
          .getPropertySources()
          .addFirst(new MapPropertySource("@TidingsTest", overrides));

      // The bus depends on the recorder, and so closes before the sandbox's brokers do.
      BeanDefinitionRegistry beans = (BeanDefinitionRegistry) context.getBeanFactory();
      register(beans, Sandbox.class, () -> sandbox).setDestroyMethodName("close");
      register(beans, Recorder.class, () -> sandbox.recorder).setDependsOn(Sandbox.class.getName());
      register(beans, TestBus.class, () -> new TestBus(sandbox));
    }

    private static <T> RootBeanDefinition register(
        BeanDefinitionRegistry beans, Class<T> type, Supplier<T> instance) {
      RootBeanDefinition definition = new RootBeanDefinition(type, instance);
      beans.registerBeanDefinition(type.getName(), definition);
      return definition;
    }
  }
}
