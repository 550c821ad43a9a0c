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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
}
