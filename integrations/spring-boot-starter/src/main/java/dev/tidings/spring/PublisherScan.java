package dev.tidings.spring;

import dev.tidings.Publisher;
import dev.tidings.Subscriber;
import java.lang.annotation.Annotation;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;

/** Makes a bean of each {@link Publisher} interface in the application's packages. */
final class PublisherScan implements ImportBeanDefinitionRegistrar {
  private static final Logger LOG = LoggerFactory.getLogger(PublisherScan.class);

  /** A registrar runs after all that its importer imports, so it needs an importer of its own. */
  @Configuration(proxyBeanMethods = false)
  @Import(PublisherScan.class)
  static final class First {}

  private final ConfigurableListableBeanFactory beans;
  private final Environment environment;
  private final ResourceLoader resources;

  PublisherScan(BeanFactory beans, Environment environment, ResourceLoader resources) {
    this.beans = (ConfigurableListableBeanFactory) beans;
    this.environment = environment;
    this.resources = resources;
  }

  @Override
  public void registerBeanDefinitions(AnnotationMetadata source, BeanDefinitionRegistry registry) {
    if (!AutoConfigurationPackages.has(beans)) {
      return;
    }
    Collection<Class<?>> existing = BeanTypes.of(beans).values();
    for (Class<?> type : scan(List.of(Publisher.class, Subscriber.class))) {
      if (type.isAnnotationPresent(Publisher.class)) {
        if (!existing.contains(type)) {
          registry.registerBeanDefinition(type.getName(), publisher(type, existing));
        }
      } else if (existing.stream().noneMatch(type::isAssignableFrom)
          && !AnnotatedElementUtils.hasAnnotation(type, Component.class)) {
        LOG.warn(
            "{} has @Subscriber but is not a bean, so it is not started. Is @Component missing?",
            type.getName());
      }
    }
  }

  private static BeanDefinition publisher(Class<?> type, Collection<Class<?>> existing) {
    RootBeanDefinition definition = new RootBeanDefinition();
    definition.setTargetType(type);
    definition.setFactoryBeanName(TidingsAutoConfiguration.BUS);
    definition.setFactoryMethodName("publisher");
    definition.getConstructorArgumentValues().addIndexedArgumentValue(0, type);
    // An application's own implementation is the one that it means to have injected.
    definition.setFallback(existing.stream().anyMatch(type::isAssignableFrom));
    return definition;
  }

  private List<Class<?>> scan(List<Class<? extends Annotation>> annotations) {
    var scanner = new ClassPathScanningCandidateComponentProvider(false, environment) {
      @Override
      protected boolean isCandidateComponent(AnnotatedBeanDefinition candidate) {
        AnnotationMetadata type = candidate.getMetadata();
        return type.isIndependent() && (type.isInterface() || type.isConcrete());
      }
    };
    scanner.setResourceLoader(resources);
    annotations.forEach(
        annotation -> scanner.addIncludeFilter(new AnnotationTypeFilter(annotation, false)));
    return AutoConfigurationPackages.get(beans).stream()
        .flatMap(name -> scanner.findCandidateComponents(name).stream())
        .map(candidate -> Objects.requireNonNull(candidate.getBeanClassName()))
        .distinct()
        .<Class<?>>map(name -> ClassUtils.resolveClassName(name, beans.getBeanClassLoader()))
        .toList();
  }
}
