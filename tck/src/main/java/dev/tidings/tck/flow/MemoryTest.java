package dev.tidings.tck.flow;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.throughout;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetters;
import dev.tidings.GroupQueue;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * More bytes wait for a handler than an instance may hold. The long waits outlast the 30 seconds
 * after which RabbitMQ drops a connection that is not read.
 */
@Slow
class MemoryTest {
  private static final Duration LONG_WAIT = Duration.ofSeconds(40);

  /** Fails on every message until a line comes on the standard input. */
  static final class Applier {
    private static volatile boolean away = true;

    @Subscriber(group = "g", ordered = true)
    record Texts() {
      @Subscribe(topic = "memory-texts")
      void on(String text) throws IOException {
        apply(text.strip());
      }
    }

    @Subscriber(group = "g", ordered = true)
    record Trees() {
      @Subscribe(topic = "memory-trees")
      void on(JsonNode tree) throws IOException {
        apply(tree.get(0).asString());
      }
    }

    private static void apply(String number) throws IOException {
      if (away) {
        System.out.println("failed " + number);
        throw new IOException("away");
      }
      System.out.println("applied " + number);
    }

    public static void main(String[] args) throws IOException {
      Tidings.connect().subscribe(Boolean.getBoolean("trees") ? new Trees() : new Texts());
      System.out.println("subscribed");
      var unused = System.in.read();
      away = false;
    }

    static ChildProcess start(Stage stage, boolean trees) {
      ChildProcess service = Service.start(
          stage,
          Applier.class,
          "-Xmx128m",
          "-XX:+ExitOnOutOfMemoryError",
          "-Dtrees=" + trees,
          "-Dtidings.retry.delays=" + String.join(",", Collections.nCopies(60, "3s")));
      service.awaitAfter("subscribed", 1);
      return service;
    }
  }

  @Scenario
  void orderedInstanceThatIsFullKeepsItsTurn(Stage stage) throws Exception {
    Tidings bus = stage.bus("publish.timeout=2m");
    ChildProcess first = Applier.start(stage, false);
    ChildProcess second = Applier.start(stage, false);
    second.send("never fail");

    bus.topic("memory-texts", String.class)
        .publishAll(numbers(300).stream().map(n -> n + " ".repeat(100_000)).toList());

    first.awaitAfter("failed ", 1);
    throughout(LONG_WAIT, () -> assertThat(second.after("applied ")).isEmpty());
    first.send("recover");
    assertThat(first.awaitAfter("applied ", 300)).isEqualTo(numbers(300));
    assertThat(second.after("applied ")).isEmpty();
    assertThat(bus.group("g", "memory-texts").deadLetters().count()).isZero();
  }

  /** As trees, these messages would fill the heap. */
  @Scenario
  void waitingMessagesWaitAsBytes(Stage stage) throws Exception {
    Tidings bus = stage.bus("publish.timeout=2m");
    GroupQueue queue = bus.group("g", "memory-trees");
    queue.createOrdered("memory-trees");
    Topic<JsonNode> topic = bus.topic("memory-trees", JsonNode.class);
    ArrayNode tree = JsonNodeFactory.instance.arrayNode().add("");
    IntStream.range(0, 2200).forEach(n -> tree.addObject().put("a", "x").put("b", 1));
    numbers(300).forEach(n -> topic.publish(tree.set(0, n)));

    ChildProcess service = Applier.start(stage, true);

    service.awaitAfter("failed ", 6);
    service.send("recover");
    assertThat(service.awaitAfter("applied ", 300)).isEqualTo(numbers(300));
    assertThat(queue.deadLetters().count()).isZero();
  }

  @Scenario
  void largeMessagesWithASlowHandlerRunOnceEachAtFullConcurrency(Stage stage) {
    Tidings bus = stage.bus("groups.g.concurrency=8", "publish.timeout=2m");
    CountDownLatch finish = new CountDownLatch(1);
    stage.closeLater(finish::countDown);
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Inbox<String> started = new Inbox<>();
    Subscription subscription = topic.subscribe("g", text -> {
      started.add(text.strip());
      finish.await();
    });

    numbers(12).forEach(n -> topic.publish(n + " ".repeat(4_000_000)));

    started.await(8);
    throughout(LONG_WAIT, () -> assertThat(started.now()).hasSize(8));
    finish.countDown();
    eventually(() -> assertThat(subscription.counts().handled()).isEqualTo(12));
    topic.publish("last");
    assertThat(started.through("last")).hasSize(13).doesNotHaveDuplicates();
  }

  @Scenario
  void slowReaderGetsThroughManyLargeDeadLetters(Stage stage) {
    DeadLetters letters = Letters.park(
        stage,
        new IOException(),
        numbers(300).stream().map(n -> n + " ".repeat(100_000)).toList());
    List<String> ids = new ArrayList<>();

    letters.forEach(letter -> {
      if (ids.isEmpty()) {
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, LONG_WAIT.toSeconds(), TimeUnit.SECONDS)
            .join();
      }
      ids.add(letter.id());
    });

    assertThat(ids).isEqualTo(numbers(300));
  }
}
