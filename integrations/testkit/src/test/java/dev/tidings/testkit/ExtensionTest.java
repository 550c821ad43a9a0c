package dev.tidings.testkit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.tidings.Health;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.integration.Outbox;
import dev.tidings.testkit.Parcels.Billed;
import dev.tidings.testkit.Parcels.Billing;
import dev.tidings.testkit.Parcels.Bills;
import dev.tidings.testkit.Parcels.Sent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs test classes as a build would. */
class ExtensionTest {
  @TidingsTest
  static class SideBySide {
    static final CyclicBarrier TOGETHER = new CyclicBarrier(4);

    @RepeatedTest(8)
    void sameGroupAndTopic(TestBus bus, RepetitionInfo repetition) throws Exception {
      String id = "p" + repetition.getCurrentRepetition();
      bus.subscribe(new Billing(bus.publisher(Bills.class)));
      TOGETHER.await(60, SECONDS);
      bus.send(new Sent(id, 100));
      bus.send(new Sent(id, 40_000));

      bus.assertPublished(new Billed(id, BigDecimal.ONE));
      assertThat(bus.deadLetters()).hasSize(1);
    }
  }

  @Test
  void parallelTestsDoNotMeet() {
    Events events = run(SideBySide.class);

    assertThat(failures(events)).isEmpty();
    assertThat(events.succeeded().count()).isGreaterThanOrEqualTo(8);
  }

  @TidingsTest
  static class InConstructor {
    InConstructor(TestBus bus) {
      bus.awaitIdle();
    }

    @Test
    void never() {}
  }

  @TidingsTest(settings = "retry.delay=1s")
  static class Misspelt {
    @Test
    void never(TestBus bus) {
      bus.awaitIdle();
    }
  }

  @Test
  void misuseIsExplained() {
    assertThat(failures(run(InConstructor.class)))
        .singleElement()
        .asString()
        .contains("parameter of a @Test, @BeforeEach or @AfterEach");
    assertThat(failures(run(Misspelt.class)))
        .singleElement()
        .asString()
        .contains("retry.delay is unknown", "retry.delays");
  }

  record FakeOutbox(BooleanSupplier idle, List<Health.Part> health) implements Outbox {
    @Override
    public void store(List<EncodedMessage> messages) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isIdle() {
      return idle.getAsBoolean();
    }
  }

  @Nested
  @TidingsTest
  class WithAnOutbox {
    @Test
    void waitsUntilItHasNothingLeft(TestBus bus) {
      AtomicInteger left = new AtomicInteger(5);
      bus.with(new FakeOutbox(() -> left.updateAndGet(n -> Math.max(0, n - 1)) == 0, List.of()));
      bus.awaitIdle();

      assertThat(left).hasValue(0);
    }

    @Test
    void aTimeoutNamesWhatIsStalled(TestBus bus) {
      AtomicBoolean idle = new AtomicBoolean();
      Health.Part stalled = new Health.Part("outbox", Health.State.STALLED, "a queue is full");
      bus.with(new FakeOutbox(idle::get, List.of(stalled)));

      assertThatThrownBy(() -> bus.awaitIdle(Duration.ofMillis(50)))
          .hasMessageContaining("outbox is stalled: a queue is full");
      idle.set(true);
    }
  }

  private static Events run(Class<?> tests) {
    String parallel = "junit.jupiter.execution.parallel.";
    return EngineTestKit.engine("junit-jupiter")
        .configurationParameter(parallel + "enabled", "true")
        .configurationParameter(parallel + "mode.default", "concurrent")
        .configurationParameter(parallel + "config.strategy", "fixed")
        .configurationParameter(parallel + "config.fixed.parallelism", "8")
        .selectors(selectClass(tests))
        .execute()
        .allEvents();
  }

  private static List<Throwable> failures(Events events) {
    return events.failed().stream()
        .flatMap(
            event -> event.getRequiredPayload(TestExecutionResult.class).getThrowable().stream())
        .toList();
  }
}
