package dev.tidings.spring;

import dev.tidings.SetupException;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Upcast;
import dev.tidings.tooling.Declarations;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;

/** The beans that have handlers or upcasters. */
final class SubscriberBeans {
  private final ConfigurableListableBeanFactory beans;
  private final Map<String, Class<?>> declared;

  SubscriberBeans(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
    this.declared = find(beans);
  }

  /** A proxy of a bean's interfaces would have none of its handlers. */
  static void preferClassProxies(ConfigurableListableBeanFactory beans) {
    find(beans).keySet().stream()
        .filter(beans::containsBeanDefinition)
        .map(beans::getBeanDefinition)
        .forEach(bean -> bean.setAttribute(AutoProxyUtils.PRESERVE_TARGET_CLASS_ATTRIBUTE, true));
  }

  /** Gives their classes, which are known before any of them is created. */
  Class<?>[] classes() {
    return declared.values().toArray(Class<?>[]::new);
  }

  /** Gives the beans, or throws {@link SetupException} if any would not work as it is written. */
  Object[] instances() {
    List<String> mistakes = new ArrayList<>();
    List<Object> instances = new ArrayList<>();
    find(beans).forEach((name, type) -> {
      Object bean = beans.getBean(name);
      instances.add(bean);
      if (!declared.containsKey(name) && type.isAnnotationPresent(Subscriber.class)) {
        mistakes.add("The bean " + name + " is a @Subscriber, which its definition does not show,"
            + " so its group could not be declared before anything published; let its @Bean method"
            + " return " + type.getSimpleName());
      }
      Subscriber subscriber = type.getAnnotation(Subscriber.class);
      if (subscriber != null && subscriber.inbox()) {
        annotatedMethods(type).stream()
            .filter(method -> AnnotatedElementUtils.hasAnnotation(method, Subscribe.class))
            .forEach(method -> InboxTransactions.check(method, type, at(method, mistakes)));
      }
      if (AopUtils.isJdkDynamicProxy(bean)) {
        mistakes.add("The bean " + name + " is a proxy of its interfaces alone, which hides the"
            + " handlers of " + type.getSimpleName() + "; proxy its class instead");
      } else if (AopUtils.isCglibProxy(bean)) {
        annotatedMethods(type).forEach(method -> checkReached(method, type, at(method, mistakes)));
      }
    });
    if (!mistakes.isEmpty()) {
      throw new SetupException(mistakes);
    }
    return instances.toArray();
  }

  private static Consumer<String> at(Method method, List<String> mistakes) {
    return mistake -> mistakes.add(Declarations.nameOf(method) + ": " + mistake);
  }

  private static void checkReached(Method method, Class<?> type, Consumer<String> mistakes) {
    int modifiers = method.getModifiers();
    String obstacle;
    if (Modifier.isStatic(modifiers)) {
      obstacle = method.isAnnotationPresent(Upcast.class) ? "" : "static";
    } else if (Modifier.isPrivate(modifiers) || Modifier.isFinal(modifiers)) {
      obstacle = Modifier.toString(modifiers & (Modifier.PRIVATE | Modifier.FINAL));
    } else if (!Modifier.isPublic(modifiers)
        && !Modifier.isProtected(modifiers)
        && !method.getDeclaringClass().getPackageName().equals(type.getPackageName())) {
      obstacle = "package-private in another package";
    } else {
      obstacle = "";
    }
    if (!obstacle.isEmpty()) {
      mistakes.accept("it is " + obstacle + ", so it would bypass the proxy that Spring put round "
          + type.getSimpleName() + ", and @Transactional and the like would not apply; make it a"
          + " public method that can be overridden");
    }
  }

  private static Map<String, Class<?>> find(ConfigurableListableBeanFactory beans) {
    Map<String, Class<?>> types = BeanTypes.of(beans);
    // A class with handlers and no @Subscriber is kept, for the bus to report.
    types
        .values()
        .removeIf(type -> !type.isAnnotationPresent(Subscriber.class)
            && annotatedMethods(type).isEmpty());
    return types;
  }

  private static List<Method> annotatedMethods(Class<?> type) {
    try {
      return Arrays.stream(
              ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS))
          .filter(method -> AnnotatedElementUtils.hasAnnotation(method, Subscribe.class)
              || AnnotatedElementUtils.hasAnnotation(method, Upcast.class))
          .toList();
    } catch (IllegalStateException e) {
      return List.of(); // A library's bean, whose methods name a class that is not there.
    }
  }
}
