package dev.tidings.spring;

import dev.tidings.Extension;
import dev.tidings.SetupException;
import dev.tidings.Tidings;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;

/** Gives an application a {@link Tidings} bean and its publishers, and runs its subscribers. */
@AutoConfiguration(
    afterName = {
      "org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration",
      "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration",
      "org.springframework.boot.micrometer.tracing.autoconfigure.MicrometerTracingAutoConfiguration"
    })
// The publishers come first, since they decide whether there is an outbox.
@Import({PublisherScan.First.class, MicrometerConfiguration.class, JdbcConfiguration.class})
public final class TidingsAutoConfiguration {
  static final String BUS = "tidings";

  private static final String CONNECTION_FACTORY = "jakarta.jms.ConnectionFactory";

  TidingsAutoConfiguration() {}

  @Bean
  static BeanFactoryPostProcessor tidingsSubscriberProxies() {
    return SubscriberBeans::preferClassProxies;
  }

  @Bean
  SubscriberBeans tidingsSubscriberBeans(ConfigurableListableBeanFactory beans) {
    return new SubscriberBeans(beans);
  }

  /** Takes the extensions as a list, so that Spring closes them, and what they use, after it. */
  @Bean(BUS)
  @Primary
  Tidings tidings(
      ConfigurableEnvironment environment,
      ConfigurableListableBeanFactory beans,
      SubscriberBeans subscribers,
      List<Extension> extensions,
      List<TidingsCustomizer> customizers) {
    SpringSettings settings = new SpringSettings(environment);
    Tidings.Builder builder = Tidings.builder()
        .closeOnExit(false)
        .placeholders(environment::getProperty)
        .declare(subscribers.classes());
    settings.applyTo(builder);
    connectionFactory(beans).ifPresent(builder::connectionFactory);
    extensions.forEach(builder::extension);
    customizers.forEach(customizer -> customizer.customize(builder));
    try {
      return builder.connect();
    } catch (SetupException e) {
      throw settings.withOrigins(e);
    }
  }

  /** Returns the only JMS connection factory, or the primary one. JMS is not a dependency. */
  private static Optional<Object> connectionFactory(ConfigurableListableBeanFactory beans) {
    ClassLoader loader = beans.getBeanClassLoader();
    return ClassUtils.isPresent(CONNECTION_FACTORY, loader)
        ? Optional.ofNullable(beans
            .getBeanProvider(ClassUtils.resolveClassName(CONNECTION_FACTORY, loader))
            .getIfUnique())
        : Optional.empty();
  }

  @Bean
  SubscriberLifecycle tidingsSubscriberLifecycle(Tidings bus, SubscriberBeans subscribers) {
    return new SubscriberLifecycle(bus, subscribers);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  static final class HealthConfiguration {
    @Bean
    @ConditionalOnEnabledHealthIndicator("tidings")
    TidingsHealthIndicator tidingsHealthIndicator(Tidings bus, SubscriberLifecycle subscribers) {
      return new TidingsHealthIndicator(bus, subscribers);
    }
  }
}
