package dev.tidings.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.tidings.Tidings;
import dev.tidings.embedded.EmbeddedBroker;
import dev.tidings.testkit.TestBus;
import dev.tidings.testkit.TidingsTest;
import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.connection.CachingConnectionFactory;

class ConnectionFactoryTest extends Contexts {
  private static final String NOWHERE = "tcp://127.0.0.1:1";

  private ApplicationContextRunner withoutUrl(ConnectionFactory factory) {
    return with()
        .withPropertyValues("tidings.broker.url=")
        .withBean(ConnectionFactory.class, () -> factory);
  }

  private static void assertReaches(ApplicationContextRunner runner, EmbeddedBroker broker) {
    runner.run(context -> {
      context.getBean(Tidings.class).group("g", "news").create("news");
      context.getBean(Tidings.class).topic("news", String.class).publish("hello");
      assertThat(broker.queues())
          .contains(new EmbeddedBroker.QueueState("tidings.news.g", 1, 1, 0));
    });
  }

  @Test
  void cachedFactoryGivesTheBroker(@TempDir Path folder) throws Exception {
    try (EmbeddedBroker own = EmbeddedBroker.start(folder, 0)) {
      var factory = new CachingConnectionFactory(new ActiveMQConnectionFactory(own.url()));
      assertReaches(withoutUrl(factory), own);
    }
  }

  @Test
  void pooledFactoryOfABrokerInTheProcessGivesTheBroker() {
    var pool = new JmsPoolConnectionFactory();
    pool.setConnectionFactory(
        new ActiveMQConnectionFactory(broker.url().replace("embedded:#", "vm://")));
    assertReaches(withoutUrl(pool), broker);
  }

  @Test
  void urlWins() {
    assertReaches(
        with().withBean(ConnectionFactory.class, () -> new ActiveMQConnectionFactory(NOWHERE)),
        broker);
  }

  @Test
  void anotherBrokersFactoryIsRefusedByName() {
    ConnectionFactory other = mock(ConnectionFactory.class);
    withoutUrl(new CachingConnectionFactory(other))
        .run(context -> assertThat(analysis(context))
            .contains(
                "tidings.broker.url is not set", other.getClass().getName(), "not Artemis's"));
  }

  @ImportAutoConfiguration(TidingsAutoConfiguration.class)
  static class WithFactory {
    @Bean
    ConnectionFactory production() {
      return new ActiveMQConnectionFactory(NOWHERE);
    }
  }

  @Nested
  @TidingsTest
  @SpringBootTest(classes = WithFactory.class)
  class InTheTestKit {
    @Test
    void busIsOnTheKitsOwnBroker(TestBus kit, @Autowired Tidings bus) {
      assertThat(bus.health().connections()).singleElement().asString().contains("embedded:#");
    }
  }
}
