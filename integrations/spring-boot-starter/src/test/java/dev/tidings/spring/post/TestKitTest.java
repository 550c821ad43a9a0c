package dev.tidings.spring.post;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.mockito.Mockito.when;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.spring.post.Post.Billed;
import dev.tidings.spring.post.Post.Sent;
import dev.tidings.spring.post.Post.Tariff;
import dev.tidings.testkit.TestBus;
import dev.tidings.testkit.TidingsTest;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** The test kit beside {@code @SpringBootTest}, on Boot's JUnit. */
class TestKitTest {
  private static final Set<Tidings> BUSES = ConcurrentHashMap.newKeySet();

  @Subscriber(group = "probe")
  record Probe() {
    @Subscribe
    void on(Billed bill) {}
  }

  @TidingsTest
  @SpringBootTest({
    "tidings.broker.url=amqp://127.0.0.1:1",
    "tidings.brokers.old.url=tcp://127.0.0.1:1",
    "tidings.registry.url=http://127.0.0.1:1"
  })
  static class First {
    @Autowired
    Tidings application;

    @RepeatedTest(4)
    void leavesThingsBehind(TestBus bus) {
      BUSES.add(application);
      String id = UUID.randomUUID().toString();
      assertThat(bus.subscribe(new Probe()).counts().handled()).isZero();
      bus.send(new Sent(id, 500));
      bus.send(new Sent(id, 40_000));

      bus.assertPublished(new Billed(id, 5));
      assertThat(bus.deadLetters("billing")).hasSize(1);
      // Still on its way when the test ends.
      bus.send(new Sent("late", 40_000));
    }
  }

  static class Second extends First {}

  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  static class Looping extends First {
    @Test
    @Order(1)
    void leavesALoopRunning(TestBus bus) {
      var echo = application.topic("echo", String.class);
      echo.subscribe("echo", echo::publish);
      echo.publish("again");

      assertThatThrownBy(() -> bus.awaitIdle(Duration.ofMillis(50)))
          .hasMessageContaining("still busy");
    }
  }

  @TidingsTest(settings = "retry.delays=none")
  @SpringBootTest
  static class Mocked {
    @MockitoBean
    Tariff tariff;

    @Nested
    class Inner {
      @Test
      void usesTheMockAndTheSettings(TestBus bus) {
        when(tariff.price(1)).thenReturn(99);
        when(tariff.price(2)).thenThrow(new IllegalStateException("closed"));
        bus.send(new Sent("a", 1));
        bus.send(new Sent("b", 2));

        bus.assertPublished(new Billed("a", 99));
        assertThat(bus.assertDeadLetter("billing", "closed").attempts()).isEqualTo(1);
      }
    }
  }

  @Test
  void testsThatShareACachedContextDoNotMeet() {
    assertThat(succeeded(First.class, true)).isEqualTo(4);
    // Spring pauses the first context while this one is in use, and then restarts it.
    assertThat(succeeded(Mocked.class, false)).isEqualTo(1);
    assertThat(succeeded(Second.class, false)).isEqualTo(4);
    assertThat(succeeded(Looping.class, false)).isEqualTo(5);
    assertThat(BUSES).hasSize(1);
  }

  @TidingsTest
  @SpringBootTest
  static class Elsewhere {
    @DynamicPropertySource
    static void broker(DynamicPropertyRegistry properties) {
      properties.add("tidings.broker.url", () -> "embedded:");
    }

    @Test
    void wouldPassWithoutWaiting(TestBus bus) {
      bus.send(new Sent("a", 500));
      bus.assertNoDeadLetters();
    }
  }

  @Test
  void aBusOnAnotherBrokerIsRefused() {
    assertThat(run(Elsewhere.class, false).testEvents().failed().list())
        .singleElement()
        .asString()
        .contains("not on the broker of @TidingsTest");
  }

  private static long succeeded(Class<?> tests, boolean parallel) {
    EngineExecutionResults results = run(tests, parallel);
    assertThat(results.allEvents().failed().list()).isEmpty();
    return results.testEvents().succeeded().count();
  }

  private static EngineExecutionResults run(Class<?> tests, boolean parallel) {
    String prefix = "junit.jupiter.execution.parallel.";
    return EngineTestKit.engine("junit-jupiter")
        .configurationParameter(prefix + "enabled", String.valueOf(parallel))
        .configurationParameter(prefix + "mode.default", "concurrent")
        .configurationParameter(prefix + "config.strategy", "fixed")
        .configurationParameter(prefix + "config.fixed.parallelism", "4")
        .selectors(selectClass(tests))
        .execute();
  }
}
