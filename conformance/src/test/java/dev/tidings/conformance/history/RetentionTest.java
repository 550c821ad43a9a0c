package dev.tidings.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.SetupException;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import jakarta.jms.JMSContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;

class RetentionTest {
  private static List<String> kept(Tidings bus, String channel) {
    List<String> texts = new ArrayList<>();
    bus.replay(channel + ".#").forEach(String.class, (text, delivery) -> texts.add(text.strip()));
    return texts;
  }

  @OnBothBrokers
  void anAccountThatCannotStartItIsToldHowAndCanUseItOnceAnOperatorHas(Stage stage) {
    String channel = stage.channel();
    String[] settings = {
      "broker.url=" + stage.broker().url(User.RESTRICTED),
      "declare=false",
      "channels." + channel + ".history=1h"
    };
    Topic<String> topic = stage.bus(settings).topic(channel, String.class);
    assertThatThrownBy(() -> topic.publish("early"))
        .hasMessageContaining("tidings channels " + channel + " --history 1h");

    stage.bus().history(channel).keep(Duration.ofHours(1));
    topic.publish("kept");

    assertThat(kept(stage.bus(settings), channel)).containsExactly("kept");
  }

  @Test
  void artemisWithoutManagementRightsSaysWhatToCreate() {
    try (Stage stage = new Stage(BrokerKind.ARTEMIS)) {
      Tidings bus = stage.bus(
          "broker.url=" + stage.broker().url(User.APP),
          "channels." + stage.channel() + ".history=1h");

      assertThatThrownBy(() -> bus.topic(stage.channel(), String.class).listen(text -> {}))
          .isInstanceOf(SetupException.class)
          .hasMessageContainingAll(
              "management rights",
              "<divert name=\"tidings." + stage.channel() + ".@history.divert\">");
      assertThat(bus.history(stage.channel()).retention()).isEmpty();
    }
  }

  /** An earlier release trims whether or not someone is reading. */
  @Test
  void aReplayOnArtemisNoticesATrimThatOvertakesIt() {
    try (Stage stage = new Stage(BrokerKind.ARTEMIS)) {
      String channel = stage.channel();
      Tidings bus = stage.bus();
      bus.history(channel).keep(Duration.ofHours(1));
      stage.closeLater(bus.history(channel)::delete);
      bus.topic(channel, String.class).publishAll(Collections.nCopies(48, " ".repeat(1 << 20)));
      AtomicBoolean first = new AtomicBoolean(true);

      assertThatThrownBy(() -> bus.replay(channel).forEach(String.class, (text, delivery) -> {
            if (first.getAndSet(false)) {
              takeOldest(stage, "tidings." + channel + ".@history", 40);
            }
          }))
          .hasMessageContaining("has a gap after message");
    }
  }

  private static void takeOldest(Stage stage, String queue, int count) {
    try (var factory =
            new ActiveMQConnectionFactory("tcp://127.0.0.1:" + stage.broker().port());
        JMSContext jms = factory.createContext(User.ADMIN.login(), User.ADMIN.password())) {
      var consumer = jms.createConsumer(jms.createQueue(queue));
      for (int i = 0; i < count; i++) {
        assertThat(consumer.receiveBody(byte[].class, 60_000)).isNotNull();
      }
    }
  }
}
