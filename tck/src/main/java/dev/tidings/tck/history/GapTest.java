package dev.tidings.tck.history;

import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.BaseStage.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Health;
import dev.tidings.SetupException;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Retention that overtakes a reader of the history. */
class GapTest extends HistoryScenarios {
  /** Together they are more than any reader takes ahead. */
  private static final int COUNT = 64;

  private static final String PADDING = " ".repeat(1 << 20);

  private static List<String> large(int from, int to) {
    return IntStream.range(from, to).mapToObj(n -> n + PADDING).toList();
  }

  /** Waits until all that is stored has aged out, and gives the broker cause to trim it. */
  private static void age(Tidings bus, String channel) {
    Instant aged = Instant.now().plusSeconds(4);
    patiently().until(() -> Instant.now().isAfter(aged));
    bus.topic(channel + ".later", String.class).publishAll(large(0, 20));
    bus.history(channel).keep(Duration.ofSeconds(3));
  }

  private static void assertWhole(List<Integer> numbers) {
    assertThat(numbers).isEqualTo(IntStream.range(numbers.get(0), COUNT).boxed().toList());
  }

  @Scenario
  void aReplayThatStallsIsWholeOrSaysWhereItsGapIs(Stage stage) {
    String channel = stage.channel();
    Tidings bus = stage.bus();
    bus.history(channel).keep(Duration.ofSeconds(3));
    stage.closeLater(bus.history(channel)::delete);
    bus.topic(channel, String.class).publishAll(large(0, COUNT));
    List<Integer> numbers = new ArrayList<>();
    AtomicReference<String> lastId = new AtomicReference<>();

    try {
      bus.replay(channel).forEach(String.class, (text, delivery) -> {
        if (numbers.isEmpty()) {
          age(bus, channel);
        }
        numbers.add(Integer.valueOf(text.strip()));
        lastId.set(delivery.id());
      });
      assertWhole(numbers);
    } catch (TidingsException e) {
      assertThat(e).hasMessageContaining("has a gap after message " + lastId.get());
      assertThat(numbers)
          .isEqualTo(IntStream.range(0, numbers.size())
              .mapToObj(n -> n + numbers.get(0))
              .toList());
    }
  }

  @Scenario
  void aGroupThatStallsGetsAllOfItOrStopsAtTheGap(Stage stage) {
    String channel = stage.channel();
    Tidings bus = stage.bus("groups.g.from-history=true");
    bus.history(channel).keep(Duration.ofSeconds(3));
    stage.closeLater(bus.history(channel)::delete);
    Topic<String> topic = bus.topic(channel, String.class);
    topic.publishAll(large(0, COUNT));
    Inbox<Integer> numbers = new Inbox<>();
    AtomicBoolean first = new AtomicBoolean(true);

    topic.subscribe("g", text -> {
      if (first.getAndSet(false)) {
        age(bus, channel);
      }
      numbers.add(Integer.valueOf(text.strip()));
    });

    patiently().until(() -> numbers.now().contains(COUNT - 1) || hasGap(bus));
    if (numbers.now().contains(COUNT - 1)) {
      assertWhole(numbers.now());
    } else {
      throughout(Duration.ofSeconds(2), () -> assertThat(hasGap(bus)).isTrue());
    }
  }

  private static boolean hasGap(Tidings bus) {
    Health.Part group = bus.health().subscriptions().get(0);
    return group.state() == Health.State.DOWN
        && group.detail().contains("the history has a gap after");
  }

  @Scenario
  void aGroupThatStartsOverOnATrimmedHistoryStopsUntilTheGapIsAccepted(Stage stage) {
    String channel = stage.channel();
    Tidings first = stage.bus("groups.g.from-history=true", "close.timeout=100ms");
    first.history(channel).keep(Duration.ofHours(1));
    first.topic(channel, String.class).publishAll(List.of("one", "two"));
    Inbox<String> started = new Inbox<>();
    first.topic(channel, String.class).subscribe("g", text -> {
      started.add(text);
      new CountDownLatch(1).await();
    });
    started.await(1);
    first.close();
    Tidings operator = stage.bus();
    patiently().pollInterval(Duration.ofMillis(300)).until(() -> {
      operator.history(channel).keep(Duration.ofSeconds(1));
      return operator
              .replay(channel)
              .forEach(String.class, (text, delivery) -> {})
              .read()
          == 0;
    });
    operator.topic(channel, String.class).publish("live");

    Tidings second = stage.bus("groups.g.from-history=true");
    TextInbox inbox = new TextInbox();
    try {
      second.topic(channel, String.class).subscribeWithDelivery("g", inbox);
      patiently().until(() -> hasGap(second));
    } catch (SetupException e) {
      assertThat(e).hasMessageContaining("the history has a gap after");
    }
    second.close();
    assertThat(inbox.texts()).isEmpty();

    operator.topic(channel, String.class).subscribeWithDelivery("g", inbox);
    inbox.await("live");
  }
}
