package dev.tidings.conformance.delivery;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetters;
import dev.tidings.DeadLetters.Tally;
import dev.tidings.Subscription;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Step;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Dead letters of several causes, one of them a foreign message. */
class DeadLettersTest {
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
}
