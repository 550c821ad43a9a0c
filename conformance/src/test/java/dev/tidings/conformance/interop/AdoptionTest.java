package dev.tidings.conformance.interop;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.PublishException;
import dev.tidings.SetupException;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

class AdoptionTest {
  private static Tidings restricted(Stage stage, String... more) {
    Stream<String> settings =
        Stream.of("broker.url=" + stage.broker().url(User.RESTRICTED), "declare=false");
    return stage.bus(Stream.concat(settings, Stream.of(more)).toArray(String[]::new));
  }

  @OnBothBrokers
  void withDeclaringOffAMissingChannelIsNamedAndAnExistingOneWorks(Stage stage) throws Exception {
    String channel = stage.channel();
    Foreigner foreigner = stage.foreigner();
    foreigner.createQueue(channel, channel + "-reader");
    Tidings bus = restricted(stage);

    assertThatThrownBy(() -> bus.topic(channel + "-missing.x", String.class).publish("lost"))
        .isInstanceOfSatisfying(
            PublishException.class, e -> assertThat(e.mayHaveBeenStored()).isFalse())
        .hasMessageContaining("channel " + channel + "-missing");
    bus.topic(channel + ".x", String.class).publish("found");

    assertThat(foreigner.take(channel + "-reader").text()).isEqualTo("found");
  }

  @OnBothBrokers
  void aChannelAndAGroupCanBeMappedToWhatExists(Stage stage) throws Exception {
    String channel = stage.channel();
    String address = "legacy." + channel + ".events";
    String queue = "legacy." + channel + ".work";
    Foreigner foreigner = stage.foreigner();
    foreigner.createQueue(address, queue);
    foreigner.send(address, "anything.at.all", Raw.of(Map.of(), "backlog"));
    Tidings bus =
        stage.bus("channels." + channel + ".address=" + address, "groups.g.queue=" + queue);
    Topic<String> topic = bus.topic(channel + ".x", String.class);
    Queue<String> handled = new ConcurrentLinkedQueue<>();

    Subscription subscription = topic.subscribeWithDelivery("g", (text, delivery) -> {
      if (delivery.attempt() == 1) {
        throw new IllegalStateException();
      }
      handled.add(text);
    });
    topic.publish("ours");

    eventually(() -> assertThat(handled).containsExactlyInAnyOrder("backlog", "ours"));
    subscription.close();
    eventually(() ->
        assertThat(bus.group("g", channel).status().orElseThrow().drained()).isTrue());
    bus.group("g", channel).delete(false);
    assertThat(foreigner.count(queue)).isZero();
    assertThat(foreigner.count("tidings." + channel + ".g.dead")).isEqualTo(-1);
  }

  @OnBothBrokers
  void anAccountThatMayCreateNothingRunsOnWhatAnOperatorMadeFromTheDefinitions(Stage stage)
      throws Exception {
    String channel = stage.channel();
    Tidings bus = restricted(stage);
    Topic<String> topic = bus.topic(channel + ".x", String.class);
    AtomicBoolean failing = new AtomicBoolean(true);
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    Topic.Handler<String> handler = text -> {
      if (failing.get()) {
        throw new IllegalStateException();
      }
      handled.add(text);
    };
    assertThatThrownBy(() -> topic.subscribe("g", handler))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("groups create --print");

    Operator.apply(stage.broker(), bus.group("g", channel).definitions(false, channel + ".x"));
    Subscription subscription = topic.subscribe("g", handler);
    bus.topic(channel + ".y", String.class).publish("not owed");
    topic.publish("owed");

    eventually(
        () -> assertThat(subscription.counts()).isEqualTo(new Subscription.Counts(0, 0, 3, 2, 1)));
    failing.set(false);
    assertThat(bus.group("g", channel).deadLetters().redrive()).isEqualTo(1);
    eventually(() -> assertThat(handled).containsExactly("owed"));
  }
}
