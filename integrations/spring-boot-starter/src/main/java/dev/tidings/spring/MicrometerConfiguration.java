package dev.tidings.spring;

import dev.tidings.micrometer.TidingsMetrics;
import dev.tidings.micrometer.TidingsTracing;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

/** Metrics and traces. They stand outside every other extension, so they see all of its work. */
@Configuration(proxyBeanMethods = false)
final class MicrometerConfiguration {
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({TidingsTracing.class, Tracer.class})
  @ConditionalOnBean({Tracer.class, Propagator.class})
  static final class Tracing {
    @Bean
    @Order(-2000)
    @ConditionalOnMissingBean
    TidingsTracing tidingsTracing(Tracer tracer, Propagator propagator) {
      return new TidingsTracing(tracer, propagator);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({TidingsMetrics.class, MeterRegistry.class})
  @ConditionalOnBean(MeterRegistry.class)
  static final class Metrics {
    @Bean
    @Order(-1000)
    @ConditionalOnMissingBean
    TidingsMetrics tidingsMetrics(MeterRegistry registry) {
      return new TidingsMetrics(registry);
    }
  }
}
