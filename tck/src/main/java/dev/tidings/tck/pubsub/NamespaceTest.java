package dev.tidings.tck.pubsub;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.GroupQueue;
import dev.tidings.SetupException;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Environments that share a broker. */
class NamespaceTest {
  @Scenario
  void twoNamespacesShareNothing(Stage stage) {
    String channel = stage.channel();
    Map<String, Tidings> buses = new HashMap<>();
    Map<String, TextInbox> inboxes = new HashMap<>();
    for (String namespace : List.of("prod", "staging", "")) {
      Tidings bus = stage.bus("namespace=" + namespace);
      buses.put(namespace, bus);
      TextInbox inbox = new TextInbox();
      inboxes.put(namespace, inbox);
      bus.topic(channel + ".#", String.class).listenWithDelivery(inbox);
      bus.topic(channel + ".#", String.class).subscribe("billing", text -> {
        throw new IllegalStateException("no");
      });
    }

    buses.forEach((namespace, bus) ->
        bus.topic(channel + ".placed", String.class).publish("in " + namespace));

    buses.forEach((namespace, bus) -> {
      String own = "in " + namespace;
      assertThat(Inbox.deadLetters(bus.group("billing", channel), 1))
          .extracting(Letters::text, DeadLetter::topic, DeadLetter::attempts)
          .containsExactly(tuple(own, channel + ".placed", 3));
      requireNonNull(inboxes.get(namespace)).await(own);
      assertThat(requireNonNull(inboxes.get(namespace)).texts()).containsExactly(own);
    });
  }

  @Scenario
  void aGroupThatBelongsToAnotherAddressIsRefused(Stage stage) {
    String address = "channels." + stage.channel() + ".address=";
    Topic<String> production =
        stage.bus(address + "prod." + stage.channel()).topic(stage.channel(), String.class);
    TextInbox inbox = new TextInbox();
    production.subscribeWithDelivery("billing", inbox);
    Tidings staging = stage.bus(address + "staging." + stage.channel());
    staging.topic(stage.channel(), String.class).publish("makes its address");

    for (Tidings bus :
        List.of(staging, stage.bus(address + "staging." + stage.channel(), "declare=false"))) {
      assertThatThrownBy(
              () -> bus.topic(stage.channel(), String.class).subscribe("billing", text -> {}))
          .isInstanceOf(SetupException.class)
          .hasMessageContainingAll("belongs to another address than staging.", "tidings.namespace");
    }
    staging.topic(stage.channel(), String.class).publish("staged");
    production.publish("real");

    inbox.await("real");
    assertThat(inbox.texts()).containsExactly("real");
  }

  @Scenario
  void norCanItBeChangedFromThere(Stage stage) {
    String channel = stage.channel();
    String address = "channels." + channel + ".address=";
    GroupQueue own = stage.bus(address + "prod." + channel).group("billing", channel);
    own.create(channel);
    GroupQueue other = stage.bus(address + "staging." + channel).group("billing", channel);

    for (Runnable change : List.<Runnable>of(
        () -> other.delete(true),
        () -> other.forget(channel),
        () -> other.deadLetters().discard(),
        () -> other.deadLetters().redrive())) {
      assertThatThrownBy(change::run).hasMessageContaining("belongs to another address");
    }

    own.delete(false);
    other.create(channel);
    assertThatThrownBy(() -> own.create(channel))
        .hasMessageContaining("belongs to another address");
  }
}
