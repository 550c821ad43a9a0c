package dev.tidings.spring;

import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/** Keeps the Artemis of {@code tidings-embedded} from disturbing the rest of the application. */
final class EmbeddedDefaults implements EnvironmentPostProcessor {
  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment environment, SpringApplication application) {
    ClassLoader loader = application.getClassLoader();
    if (!ClassUtils.isPresent("dev.tidings.embedded.EmbeddedBroker", loader)) {
      return;
    }
    Map<String, Object> defaults = new HashMap<>();
    if (ClassUtils.isPresent("dev.tidings.testkit.TestBus", loader)
        || new SpringSettings(environment).usesEmbeddedBroker()) {
      // At the level INFO, it would log several lines for each message.
      defaults.put("logging.level.org.apache.activemq.audit", "warn");
    }
    // Boot takes any Artemis server on the class path as a wish to run one, and would quietly move
    // the application's own JMS traffic onto it. Those who wish that add artemis-jakarta-server.
    if (!ClassUtils.isPresent("org.apache.activemq.artemis.jms.server.JMSServerManager", loader)
        && !"embedded".equalsIgnoreCase(environment.getProperty("spring.artemis.mode"))) {
      defaults.put("spring.artemis.embedded.enabled", "false");
    }
    // Spring moves the application's own default properties behind this source.
    defaults.keySet().removeIf(environment::containsProperty);
    environment.getPropertySources().addLast(new MapPropertySource("tidingsDefaults", defaults));
  }
}
