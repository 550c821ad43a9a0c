package dev.tidings.tck.history;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Delivery;
import dev.tidings.PublishOptions;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Reading;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class CatchUpTest extends HistoryScenarios {
  @Subscriber(group = "late", ordered = true, fromHistory = true)
  static class Latecomer {
    final Queue<Integer> numbers;
    final AtomicInteger replays = new AtomicInteger();

    Latecomer(Queue<Integer> numbers) {
      this.numbers = numbers;
    }

    @Subscribe(topic = "catchup.wanted")
    void on(Reading reading, Delivery delivery) {
      replays.addAndGet(delivery.replay() ? 1 : 0);
      numbers.add(reading.n());
    }
  }

  @Scenario
  void aNewGroupHandlesTheHistoryAndThenTheLiveFlowInOrderWithNoGap(Stage stage) {
    Tidings publisher = stage.bus("channels.catchup.history=1h");
    Topic<Reading> readings = publisher.topic("catchup.{sensor}", Reading.class);
    readings.publish(new Reading("unwanted", -1));
    readings.publishAll(
        IntStream.range(0, 2000).mapToObj(n -> new Reading("wanted", n)).toList());
    Queue<Integer> numbers = new ConcurrentLinkedQueue<>();
    Latecomer latecomer = new Latecomer(numbers);
    CompletableFuture<Subscription> started = CompletableFuture.supplyAsync(
        () -> stage.bus().subscribe(latecomer), task -> new Thread(task).start());

    int count = 2000;
    while (count < 50_000 && (!started.isDone() || numbers.size() < 2100)) {
      readings.publish(new Reading("wanted", count++));
    }
    readings.publish(new Reading("wanted", count++));

    List<Integer> all = IntStream.range(0, count).boxed().toList();
    eventually(() -> assertThat(numbers).hasSizeGreaterThanOrEqualTo(all.size()));
    assertThat(List.copyOf(numbers)).isEqualTo(all);
    assertThat(latecomer.replays.get()).isBetween(2000, count - 1);

    started.join().close();
    Latecomer restarted = new Latecomer(new ConcurrentLinkedQueue<>());
    stage.bus().subscribe(restarted);
    readings.publish(new Reading("wanted", -2));
    eventually(() -> assertThat(restarted.numbers).containsExactly(-2));
  }

  @Scenario
  void anotherInstanceWaitsAndTakesOverIfTheFirstStopsHalfWay(Stage stage) {
    String channel = stage.channel();
    List<String> history = IntStream.range(0, 20).mapToObj(n -> "m" + n).toList();
    Topic<String> topic =
        stage.bus("channels." + channel + ".history=1h").topic(channel, String.class);
    topic.publishAll(history);
    CompletableFuture<Boolean> halfWay = new CompletableFuture<>();
    CompletableFuture<Boolean> goOn = new CompletableFuture<>();
    Subscription first = stage
        .bus("groups.g.from-history=true")
        .topic(channel, String.class)
        .subscribe("g", text -> {
          if (text.equals("m10")) {
            halfWay.complete(true);
            goOn.join();
          }
        });
    halfWay.join();
    Queue<String> second = new ConcurrentLinkedQueue<>();
    stage
        .bus("groups.g.from-history=true")
        .topic(channel, String.class)
        .subscribe("g", second::add);
    topic.publish("live");
    assertThat(second).isEmpty();
    assertThat(stage.bus().group("g", channel).status().orElseThrow().unseen())
        .contains("the group has history still to read");

    first.pause();
    goOn.complete(true);

    eventually(() -> assertThat(second)
        .containsExactlyElementsOf(
            Stream.concat(history.stream(), Stream.of("live")).toList()));
  }

  @Scenario
  void aLiveMessageIsHandledThoughItsIdIsInTheHistory(Stage stage) {
    Topic<String> topic = stage
        .bus("channels." + stage.channel() + ".history=1h", "groups.g.from-history=true")
        .topic(stage.channel(), String.class);
    topic.publish("old", PublishOptions.id("1"));
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    topic.subscribe("g", handled::add);
    eventually(() -> assertThat(handled).containsExactly("old"));

    topic.publish("new", PublishOptions.id("1"));

    eventually(() -> assertThat(handled).containsExactly("old", "new"));
  }

  @Scenario
  void withoutAHistoryNoGroupIsCreated(Stage stage) {
    Tidings bus = stage.bus("groups.g.from-history=true");

    assertThatThrownBy(() -> bus.topic(stage.channel(), String.class).subscribe("g", text -> {}))
        .hasMessageContaining("keeps no history");
    assertThat(bus.group("g", stage.channel()).status()).isEmpty();
  }

  static final class Fragile {
    public static void main(String[] args) {
      Tidings.connect().topic(args[0], String.class).subscribe("g", text -> {
        if (text.equals("poison")) {
          Runtime.getRuntime().halt(9);
        }
        System.out.println("handled " + text);
      });
    }
  }

  @Scenario
  void aMessageInTheHistoryThatKillsTheProcessIsParked(Stage stage) {
    Tidings bus = stage.bus();
    bus.history(stage.channel()).keep(Duration.ofHours(1));
    bus.topic(stage.channel(), String.class).publishAll(List.of("before", "poison", "after"));

    boolean survived = false;
    for (int run = 0; run < 10 && !survived; run++) {
      ChildProcess service =
          Service.start(stage, Fragile.class, "-Dtidings.groups.g.from-history=true");
      patiently().until(() -> !service.isAlive() || service.lines().contains("handled after"));
      survived = service.isAlive();
    }

    assertThat(survived).isTrue();
    assertThat(Inbox.deadLetters(bus.group("g", stage.channel()), 1))
        .map(Letters::text)
        .containsExactly("poison");
  }
}
