package dev.tidings.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.DeadLetter;
import dev.tidings.Extension;
import dev.tidings.InvalidMessageException;
import dev.tidings.PublishOptions;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.testkit.Parcels.Billed;
import dev.tidings.testkit.Parcels.Billing;
import dev.tidings.testkit.Parcels.Bills;
import dev.tidings.testkit.Parcels.Sent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@TidingsTest
class TestBusTest {
  private Subscription billing;

  @BeforeEach
  void start(TestBus bus) {
    billing = bus.subscribe(new Billing(bus.publisher(Bills.class)));
  }

  @Test
  void showsWhatHandlersPublishedAndNotWhatTheTestSent(TestBus bus) {
    bus.send(new Sent("a", 500));
    bus.send(new Sent("filtered out", 10));

    bus.assertPublished(new Billed("a", new BigDecimal("5")));
    bus.assertNoDeadLetters();
    assertThat(bus.published(Billed.class))
        .containsExactly(new Billed("a", new BigDecimal("5.00")));
    assertThat(bus.published(Sent.class)).isEmpty();
    assertThat(bus.published(JsonNode.class)).hasSize(1);
  }

  @Test
  void showsTopicsIdsAndHeaders(TestBus bus) {
    bus.tidings()
        .topic("news.today", String.class)
        .publish("Hello", PublishOptions.id("n1").withHeader("lang", "en"));

    assertThat(bus.published())
        .containsExactly(
            new Published("n1", "news.today", "tidings.text", Map.of("lang", "en"), "Hello"));
    bus.assertPublished("Hello");
  }

  @Test
  void validatesBothWays(TestBus bus) {
    assertThatThrownBy(() -> bus.send(new Sent("a", 0)))
        .isInstanceOf(InvalidMessageException.class);
    bus.sendUnchecked("parcel.sent", "parcel.sent:1.0", "{\"id\":\"a\",\"grams\":0}");

    assertThat(bus.assertDeadLetter("billing", "$.grams").cause()).isEqualTo("invalid");
    bus.assertNothingPublished();
  }

  @Test
  void runsEveryRetryWithoutItsDelay(TestBus bus) {
    bus.send(new Sent("a", 40_000));

    assertThat(bus.assertDeadLetter("billing", "IllegalStateException").attempts())
        .isEqualTo(6);
    assertThat(bus.deadLetters("shipping")).isEmpty();

    assertThat(bus.tidings().group("billing", "parcel").deadLetters().discard()).isEqualTo(1);
    bus.assertNoDeadLetters();
  }

  @Test
  void neverLooksIdleBetweenTwoAttempts(TestBus bus) {
    for (int round = 1; round <= 60; round++) {
      bus.send(new Sent("a", 40_000));
      bus.awaitIdle();
      assertThat(billing.counts().deadLettered()).isEqualTo(round);
    }
  }

  @Subscriber(group = "sorter", ordered = true)
  record Sorter(List<String> seen) {
    @Subscribe
    void on(Sent parcel) {
      seen.add(parcel.id() + parcel.grams());
      if (seen.size() < 4) {
        throw new IllegalStateException("jammed");
      }
    }
  }

  @Test
  void anOrderedGroupRetriesWithoutDelayToo(TestBus bus) {
    Sorter sorter = new Sorter(new CopyOnWriteArrayList<>());
    bus.subscribe(sorter);
    bus.send(new Sent("a", 1));
    bus.send(new Sent("a", 2));
    bus.awaitIdle();

    assertThat(sorter.seen()).containsExactly("a1", "a1", "a1", "a1", "a2");
  }

  @Test
  void waitsForChainsThroughGroupsBroadcastsAndBrokers(TestBus bus) {
    var ping = bus.tidings().topic("ping", String.class);
    var legacy = bus.tidings().topic("legacy", String.class);
    AtomicInteger hops = new AtomicInteger();
    ping.listen(text -> {
      var unused = legacy.publishAsync(text);
    });
    legacy.subscribe("relay", text -> {
      if (hops.incrementAndGet() % 5 != 0) {
        var unused = ping.publishAsync(text);
      }
    });

    for (int round = 1; round <= 30; round++) {
      var unused = ping.publishAsync("go");
      bus.awaitIdle();
      assertThat(hops).hasValue(5 * round);
    }
  }

  @Test
  void waitsForABacklogWhileTheWindowGrows(TestBus bus) {
    bus.tidings()
        .topic("parcel.sent", Sent.class)
        .publishAll(
            IntStream.range(0, 1000).mapToObj(i -> new Sent("p" + i, 50)).toList());

    assertThat(bus.published(Billed.class)).hasSize(1000);
  }

  @Test
  void waitsForWhatACallbackPublishes(TestBus bus) {
    var news = bus.tidings().topic("news", String.class);
    CompletableFuture<String> freed = new CompletableFuture<>();
    Thread test = Thread.currentThread();
    // A callback that is attached too late runs here, and shows nothing.
    while (news.publishAsync("first")
        .thenRun(() -> {
          if (!Thread.currentThread().equals(test)) {
            news.publish(freed.join());
          }
        })
        .isDone()) {
      bus.awaitIdle();
    }

    assertThatThrownBy(() -> bus.awaitIdle(Duration.ofMillis(200)))
        .hasMessageContaining("callback");
    freed.complete("second");
    assertThat(bus.published(String.class)).endsWith("second");
  }

  @Test
  void carriesLargeMessages(TestBus bus) {
    String id = "x".repeat(500_000);
    bus.send(new Sent(id, 100));

    bus.assertPublished(new Billed(id, BigDecimal.ONE));
  }

  @Test
  void aPausedGroupIsAtRest(TestBus bus) {
    billing.pause();
    bus.send(new Sent("a", 100));
    bus.assertNothingPublished();

    billing.resume();
    bus.assertPublished(new Billed("a", BigDecimal.ONE));
  }

  @Test
  void aFailureShowsTheDifferenceAndTheDeadLetters(TestBus bus) {
    bus.send(new Sent("a", 100));
    bus.send(new Sent("b", 40_000));
    String deadLetters = """
        Dead letters of billing:
          parcel.sent, after 6 attempt(s) by Billing.on(Sent): java.lang.IllegalStateException: \
        too heavy to price; the body is {"id":"b","grams":40000}""";

    assertThatThrownBy(() -> bus.assertPublished(new Billed("b", BigDecimal.TEN)))
        .isInstanceOf(AssertionError.class)
        .hasMessage("""
            What was published is not what was expected.
            Missing:
              parcel.billed:1.0 {"id":"b","price":10}
            Unexpected:
              parcel.billed:1.0 {"id":"a","price":1.00} on parcel.billed
            """ + deadLetters);
    assertThatThrownBy(bus::assertNoDeadLetters)
        .hasMessage("No dead letters were expected.\n" + deadLetters);
    assertThatThrownBy(() -> bus.assertDeadLetter("billing", "too light"))
        .hasMessageStartingWith("Group billing has no dead letter with 'too light'")
        .hasMessageEndingWith(deadLetters);
  }

  @Test
  void aLongRunOfFailuresIsNotTakenForAnOutage(TestBus bus) {
    bus.tidings()
        .topic("parcel.sent", Sent.class)
        .publishAll(Collections.nCopies(150, new Sent("a", 40_000)));

    assertThat(bus.deadLetters("billing")).hasSize(150);
  }

  @Test
  void aDuplicateIsUnexpected(TestBus bus) {
    bus.send(new Sent("a", 100));
    bus.send(new Sent("a", 100));

    assertThatThrownBy(() -> bus.assertPublished(new Billed("a", BigDecimal.ONE)))
        .hasMessageContaining("Unexpected")
        .hasMessageNotContaining("Missing");
  }

  @Subscriber(broadcast = true)
  record Stuck(CompletableFuture<String> entered, CompletableFuture<String> freed) {
    @Subscribe(topic = "news")
    void on(String text) {
      entered.complete(text);
      freed.join();
    }
  }

  @Test
  void aTimeoutNamesTheHandlerThatIsStuck(TestBus bus) {
    Stuck stuck = new Stuck(new CompletableFuture<>(), new CompletableFuture<>());
    bus.subscribe(stuck);
    bus.send("news", "Hello");
    stuck.entered().join();

    assertThatThrownBy(() -> bus.awaitIdle(Duration.ofMillis(50)))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("Stuck.on(String) is still handling a message on news");
    stuck.freed().complete("");
  }

  @Test
  void anExtensionCannotComeLate(TestBus bus) {
    assertThatThrownBy(() -> bus.with(new Extension() {}))
        .hasMessageContaining("The bus has started");
  }

  @Nested
  @TidingsTest(settings = {"tidings.retry.delays=1h", "channels.parcel.history=1d"})
  class WithSettings {
    @Test
    void theyApply(TestBus bus) {
      bus.send(new Sent("a", 40_000));

      assertThat(bus.deadLetters()).extracting(DeadLetter::attempts).containsExactly(2);
    }

    @Subscriber(group = "audit", fromHistory = true)
    record Audit(List<String> seen) {
      @Subscribe
      void on(Sent parcel) {
        seen.add(parcel.id());
      }
    }

    @Test
    void waitsForAGroupThatStartsFromHistory(TestBus bus) {
      bus.send(new Sent("a", 1));
      Audit audit = new Audit(new CopyOnWriteArrayList<>());
      bus.subscribe(audit);
      bus.awaitIdle();

      assertThat(audit.seen()).containsExactly("a");
    }
  }

  @Nested
  @TidingsTest(settings = {"namespace=staging", "retry.delays=1h", "channels.parcel.history=1d"})
  class InANamespace extends WithSettings {}
}
