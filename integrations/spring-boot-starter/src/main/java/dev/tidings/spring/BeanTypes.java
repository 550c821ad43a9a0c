package dev.tidings.spring;

import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Finds the classes of an application's beans, and creates no bean to do so. */
final class BeanTypes {
  private BeanTypes() {}

  /** Gives each bean's own class, not its proxy's, by name and as far as it is known by now. */
  static Map<String, Class<?>> of(ConfigurableListableBeanFactory beans) {
    Map<String, Class<?>> types = new LinkedHashMap<>();
    beans.getBeanNamesIterator().forEachRemaining(name -> {
      if (beans.containsBeanDefinition(name) && beans.getBeanDefinition(name).isAbstract()) {
        return;
      }
      Object made = beans.containsSingleton(name) ? beans.getSingleton(name) : null;
      Class<?> type = made != null && AopUtils.isAopProxy(made)
          ? AopProxyUtils.ultimateTargetClass(made)
          : beans.getType(name, false);
      if (type != null && !type.getName().startsWith("org.springframework.")) {
        // A scoped bean is reached through its proxy, whose class may not be known yet.
        types.put(
            ScopedProxyUtils.isScopedTarget(name)
                ? ScopedProxyUtils.getOriginalBeanName(name)
                : name,
            ClassUtils.getUserClass(type));
      }
    });
    return types;
  }
}
