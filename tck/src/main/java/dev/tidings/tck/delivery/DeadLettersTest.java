package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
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
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What an operator does with dead letters. */
class DeadLettersTest {
  @Scenario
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

  @Scenario
  void redriveGoesToThatGroupAloneWithItsIdsAndAtItsRate(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    TextInbox other = new TextInbox();
    topic.subscribeWithDelivery("other", other);
    DeadLetters letters = Letters.park(stage, new IOException(), numbers(31));
    TextInbox mended = new TextInbox();
    topic.subscribeWithDelivery("g", mended);

    assertThat(letters.withId("30").redrive()).isOne();
    mended.await("30");
    List<Progress> progress = new ArrayList<>();
    long start = System.nanoTime();
    assertThat(letters.atRate(25).onProgress(progress::add).redrive()).isEqualTo(30);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
    assertThat(progress).hasSizeGreaterThan(1).endsWith(new Progress(30, 30));
    topic.publish("last", PublishOptions.id("last"));
    for (TextInbox inbox : List.of(mended, other)) {
      inbox.await("last");
      assertThat(inbox.texts()).hasSize(32).doesNotHaveDuplicates();
      assertThat(inbox.deliveries()).map(Delivery::id).isEqualTo(inbox.texts());
      assertThat(inbox.deliveries()).map(Delivery::attempt).containsOnly(1);
    }
    assertThat(letters.count()).isZero();
  }

  @Scenario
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

  @Scenario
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

  @Scenario
  void killingARedriveHalfWayLosesNothing(Stage stage) {
    DeadLetters letters = Letters.park(stage, new IOException(), numbers(300));
    TextInbox inbox = new TextInbox();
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
