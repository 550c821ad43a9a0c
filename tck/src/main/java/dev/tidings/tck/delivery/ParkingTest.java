package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.GroupQueue;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.Stage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** How a message becomes a dead letter. */
class ParkingTest {
  /** An exception whose own methods fail. */
  private static final class Treacherous extends Exception {
    private final transient Runnable trick;

    Treacherous(Runnable trick) {
      this.trick = trick;
    }

    @Override
    public String getMessage() {
      trick.run();
      return "unreached";
    }

    @Override
    public synchronized @Nullable Throwable getCause() {
      trick.run();
      return null;
    }
  }

  @Scenario
  void parkingSurvivesWhateverIsThrown(Stage stage) {
    Exception loop = new Exception("loop");
    loop.initCause(new Exception("back", loop));
    Map<String, Throwable> thrown = Map.of(
        "huge", new IOException("東".repeat(1_000_000)),
        "odd", new IOException("nul \0, half a pair \ud83d,\r\n"),
        "silent", new NullPointerException(),
        "loop", loop,
        "error", new StackOverflowError(),
        "interrupted", new InterruptedException(),
        "throwing",
            new Treacherous(() -> {
              throw new IllegalStateException();
            }),
        "unlinked",
            new Treacherous(() -> {
              throw new NoClassDefFoundError("com/example/Messages");
            }));
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Subscription subscription = topic.subscribe("g", text -> {
      Thread.currentThread().interrupt();
      if (thrown.get(text) instanceof Error error) {
        throw error;
      }
      throw (Exception) thrown.get(text);
    });

    topic.publishAll(List.copyOf(thrown.keySet()));

    eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(thrown.size()));
    List<DeadLetter> letters = Letters.of(bus.group("g", stage.channel()).deadLetters());
    assertThat(letters)
        .extracting(Letters::text)
        .containsExactlyInAnyOrderElementsOf(thrown.keySet());
    assertThat(letters).allSatisfy(letter -> {
      assertThat(letter.cause())
          .isEqualTo(requireNonNull(thrown.get(Letters.text(letter))).getClass().getName());
      assertThat(letter.attempts()).isEqualTo(3);
    });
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
  void messageThatKillsItsProcessIsParkedAndItsNeighboursAreHandled(Stage stage) {
    Tidings bus = stage.bus();
    GroupQueue queue = bus.group("g", stage.channel());
    queue.create(stage.channel());
    List<String> texts = new ArrayList<>(numbers(200));
    texts.add(100, "poison");
    bus.topic(stage.channel(), String.class).publishAll(texts);

    Set<String> lines = new HashSet<>();
    List<String> wanted = numbers(200).stream().map(text -> "handled " + text).toList();
    BooleanSupplier done =
        () -> lines.containsAll(wanted) && queue.deadLetters().count() > 0;
    for (int life = 1; !done.getAsBoolean(); life++) {
      assertThat(life).as("lives of the service").isLessThan(10);
      ChildProcess service = Service.start(stage, Fragile.class);
      patiently().until(() -> {
        lines.addAll(service.lines());
        return !service.isAlive() || done.getAsBoolean();
      });
    }

    assertThat(Letters.of(queue.deadLetters()))
        .extracting(Letters::text, DeadLetter::cause)
        .containsExactly(tuple("poison", "delivery-limit"));
  }

  /** The poison strikes while the other group is at work, if that is allowed to be. */
  static final class Housemates {
    public static void main(String[] args) {
      Tidings bus = Tidings.connect();
      CountDownLatch working = new CountDownLatch(1);
      bus.topic(args[0] + ".healthy", String.class).subscribe("healthy", text -> {
        working.countDown();
        Thread.sleep(2000);
        System.out.println("handled " + text);
      });
      bus.topic(args[0] + ".poison", String.class).subscribe("poisoned", text -> {
        var unused = working.await(1, TimeUnit.SECONDS);
        Runtime.getRuntime().halt(9);
      });
    }
  }

  @Scenario
  void messageThatKillsItsProcessGetsNothingOfAnotherGroupParked(Stage stage) {
    Tidings bus = stage.bus();
    GroupQueue healthy = bus.group("healthy", stage.channel());
    GroupQueue poisoned = bus.group("poisoned", stage.channel());
    healthy.create(stage.channel() + ".healthy");
    poisoned.create(stage.channel() + ".poison");
    bus.topic(stage.channel() + ".healthy", String.class).publish("innocent");
    bus.topic(stage.channel() + ".poison", String.class).publish("poison");

    Set<String> handled = new HashSet<>();
    BooleanSupplier done = () -> poisoned.status().orElseThrow().deadLetters() > 0
        && handled.size() + healthy.status().orElseThrow().deadLetters() > 0;
    for (int life = 1; !done.getAsBoolean(); life++) {
      assertThat(life).as("lives of the service").isLessThan(10);
      ChildProcess service = Service.start(stage, Housemates.class);
      patiently().pollInterval(Duration.ofMillis(200)).until(() -> {
        handled.addAll(service.after("handled "));
        return !service.isAlive() || done.getAsBoolean();
      });
    }

    assertThat(Letters.texts(healthy.deadLetters())).isEmpty();
    assertThat(handled).containsExactly("innocent");
    assertThat(Letters.of(poisoned.deadLetters()))
        .extracting(Letters::text, DeadLetter::cause)
        .containsExactly(tuple("poison", "delivery-limit"));
  }
}
