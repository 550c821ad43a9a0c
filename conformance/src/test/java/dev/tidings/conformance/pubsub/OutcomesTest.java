package dev.tidings.conformance.pubsub;

import static dev.tidings.conformance.stage.Stage.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.Subscription;
import dev.tidings.Subscription.Counts;
import dev.tidings.Tidings;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Refund;
import java.util.List;
import java.util.Map;

/** What becomes of a group's message when it is not simply handled. */
class OutcomesTest {
  @OnBothBrokers
  void eachInvalidMessageIsParkedAtOnceWithItsBytesAndItsOwnReason(Stage stage) throws Exception {
    Tidings bus = stage.bus();
    String channel = stage.channel();
    Inbox<String> ids = new Inbox<>();
    Subscription subscription =
        bus.topic(channel, Refund.class).subscribe("g", refund -> ids.add(refund.id()));
    Foreigner foreigner = stage.foreigner();

    for (String body : List.of("{\"id\":\"a\"}", "", "null", "{\"id\":null}", "{\"id\":\"b\"}")) {
      foreigner.send(
          channel, channel, Raw.of(foreigner.event(channel, "pubsub.refund", "1.0"), body));
    }

    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(2, 0, 3, 0, 3)));
    assertThat(ids.now()).containsExactly("a", "b");
    List<DeadLetter> letters = Inbox.deadLetters(bus.group("g", channel), 3);
    assertThat(letters)
        .extracting(
            letter -> new String(letter.body(), UTF_8), DeadLetter::cause, DeadLetter::attempts)
        .containsExactlyInAnyOrder(
            tuple("", "unreadable", 1),
            tuple("null", "invalid", 1),
            tuple("{\"id\":null}", "invalid", 1));
    assertThat(letters)
        .map(DeadLetter::reason)
        .satisfiesExactlyInAnyOrder(
            reason -> assertThat(reason).contains("not JSON"),
            reason -> assertThat(reason).contains("$: "),
            reason -> assertThat(reason).contains("$.id: "));
  }

  @OnBothBrokers
  void aMessageWithNoTypeIsParkedUnlessAHandlerIsUntyped(Stage stage) throws Exception {
    Tidings bus = stage.bus();
    String channel = stage.channel();
    Inbox<String> texts = new Inbox<>();
    bus.topic(channel, Refund.class).subscribe("typed", refund -> {});
    bus.topic(channel, String.class).subscribe("untyped", texts::add);

    stage.foreigner().send(channel, channel, Raw.of(Map.of(), "{\"id\":\"a\"}"));

    assertThat(texts.await(1)).containsExactly("{\"id\":\"a\"}");
    assertThat(Inbox.deadLetters(bus.group("typed", channel), 1))
        .singleElement()
        .satisfies(letter -> {
          assertThat(letter.attempts()).isOne();
          assertThat(letter.reason())
              .contains("no CloudEvents type", "channels." + channel + ".contract");
        });
  }
}
