package dev.tidings.conformance.delivery;

import static dev.tidings.conformance.delivery.Inbox.numbers;
import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.DeadLetters.Progress;
import dev.tidings.DeadLetters.Tally;
import dev.tidings.Delivery;
import dev.tidings.PublishOptions;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.ChildProcess;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What an operator does with dead letters. */
class DeadLettersTest {

  @OnBothBrokers
  void lookingManyTimesChangesNothing(Stage stage) {
    DeadLetters letters = Letters.park(stage, new IOException(), numbers(20));
    List<Instant> times = Letters.of(letters).stream().map(DeadLetter::failedAt).toList();

    // More often than either broker's delivery limit allows.
    for (int look = 0; look < 12; look++) {
      assertThat(Letters.texts(letters)).isEqualTo(numbers(20));
      assertThat(letters.withId("absent").discard()).isZero();
    }

    assertThat(Letters.of(letters)).map(DeadLetter::failedAt).isEqualTo(times);
    assertThat(letters.tally())
        .containsExactly(new Tally("tidings.text", "java.io.IOException", 20));
  }

  @OnBothBrokers
  void theyAreCountedAndSelectedByIdCauseContractAndTime(Stage stage) throws Exception {
    Letters.park(stage, new IOException(), List.of("a", "b", "c"));
    Instant between = Instant.now();
    DeadLetters letters = Letters.park(stage, new IllegalStateException(), List.of("d", "e"));
    Foreigner producer = stage.foreigner();
    try (Subscription subscription =
        stage.bus().topic(stage.channel(), Step.class).subscribe("g", step -> {})) {
      producer.send(
          stage.channel(),
          stage.channel(),
          Raw.of(producer.event(stage.channel(), "delivery.step", "1.0"), "{}"));
      eventually(() -> assertThat(subscription.counts().deadLettered()).isOne());
    }

    assertThat(letters.tally())
        .containsExactly(
            new Tally("tidings.text", "java.io.IOException", 3),
            new Tally("tidings.text", "java.lang.IllegalStateException", 2),
            new Tally("delivery.step", "invalid", 1));
    assertThat(Letters.texts(letters.withContract("delivery.step"))).containsExactly("{}");
    assertThat(Letters.texts(letters.from(between))).containsExactly("d", "e", "{}");

    assertThat(letters.withId("b", "absent").discard()).isOne();
    assertThat(Letters.texts(letters)).containsExactly("a", "c", "d", "e", "{}");
    assertThat(letters.withCause("IllegalStateException").discard()).isEqualTo(2);
    assertThat(Letters.texts(letters)).containsExactly("a", "c", "{}");
    assertThat(letters.to(between).discard()).isEqualTo(2);
    assertThat(Letters.texts(letters)).containsExactly("{}");
  }

  @OnBothBrokers
  void redriveGoesToThatGroupAloneWithItsIdsAndAtItsRate(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    Inbox other = new Inbox();
    topic.subscribeWithDelivery("other", other);
    DeadLetters letters = Letters.park(stage, new IOException(), numbers(31));
    Inbox mended = new Inbox();
    topic.subscribeWithDelivery("g", mended);

    assertThat(letters.withId("30").redrive()).isOne();
    mended.await("30");
    List<Progress> progress = new ArrayList<>();
    long start = System.nanoTime();
    assertThat(letters.atRate(25).onProgress(progress::add).redrive()).isEqualTo(30);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
    assertThat(progress).hasSizeGreaterThan(1).endsWith(new Progress(30, 30));
    topic.publish("last", PublishOptions.id("last"));
    for (Inbox inbox : List.of(mended, other)) {
      inbox.await("last");
      assertThat(inbox.texts()).hasSize(32).doesNotHaveDuplicates();
      assertThat(inbox.deliveries()).map(Delivery::id).isEqualTo(inbox.texts());
      assertThat(inbox.deliveries()).map(Delivery::attempt).containsOnly(1);
    }
    assertThat(letters.count()).isZero();
  }

  @OnBothBrokers
  void redriveEndsEvenThoughEachMessageFailsAgain(Stage stage) {
    DeadLetters letters = Letters.park(stage, new IOException(), numbers(50));
    Subscription subscription = stage
        .bus("retry.delays=none")
        .topic(stage.channel(), String.class)
        .subscribe("g", text -> {
          throw new IllegalStateException();
        });

    assertThat(letters.atRate(200).redrive()).isEqualTo(50);

    eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(50));
    assertThat(letters.tally())
        .containsExactly(new Tally("tidings.text", "java.lang.IllegalStateException", 50));
  }

  @OnBothBrokers
  void discardingOneOfManyMegabytesKeepsTheRest(Stage stage) {
    List<String> padded =
        numbers(120).stream().map(text -> text + " ".repeat(100_000)).toList();
    DeadLetters letters = Letters.park(stage, new IOException(), padded);

    assertThat(letters.withId("119").discard()).isOne();

    assertThat(Letters.of(letters))
        .allMatch(letter -> letter.body().length > 100_000 && letter.failedAt() != null)
        .map(DeadLetter::id)
        .isEqualTo(numbers(119));
  }

  static final class Redriver {
    public static void main(String[] args) {
      Tidings.connect()
          .group("g", args[0])
          .deadLetters()
          .atRate(20)
          .onProgress(System.out::println)
          .redrive();
    }
  }

  @OnBothBrokers
  void killingARedriveHalfWayLosesNothing(Stage stage) {
    DeadLetters letters = Letters.park(stage, new IOException(), numbers(300));
    Inbox inbox = new Inbox();
    stage.bus().topic(stage.channel(), String.class).subscribeWithDelivery("g", inbox);

    ChildProcess redriver = Service.start(stage, Redriver.class);
    inbox.await("25");
    redriver.kill();

    // The broker takes a moment to notice the death, and until then the dead letters are in use.
    long rest = patiently()
        .ignoreExceptionsInstanceOf(TidingsException.class)
        .until(letters::redrive, count -> true);
    assertThat(rest).isBetween(1L, 299L);
    inbox.await(numbers(300));
    assertThat(letters.count()).isZero();
  }
}
