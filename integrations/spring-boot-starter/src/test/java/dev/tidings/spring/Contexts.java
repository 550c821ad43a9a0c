package dev.tidings.spring;

import dev.tidings.embedded.EmbeddedBroker;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Runs small contexts, each test on a broker of its own. */
abstract class Contexts {
  EmbeddedBroker broker;

  @BeforeEach
  void startBroker() throws IOException {
    broker = EmbeddedBroker.inMemory();
  }

  @AfterEach
  void stopBroker() {
    broker.close();
  }

  ApplicationContextRunner with(Class<?>... beans) {
    return new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(TidingsAutoConfiguration.class))
        .withPropertyValues("tidings.broker.url=" + broker.url())
        .withUserConfiguration(beans);
  }

  /** Gives what Boot would print for a context that failed. */
  static String analysis(AssertableApplicationContext context) {
    return new TidingsFailureAnalyzer().analyze(context.getStartupFailure()).getDescription();
  }
}
