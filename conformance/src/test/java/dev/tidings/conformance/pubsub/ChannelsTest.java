package dev.tidings.conformance.pubsub;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.GroupQueue;
import dev.tidings.GroupQueue.Status;
import dev.tidings.SetupException;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What a channel is on the broker, and what happens when something else is there. */
class ChannelsTest {
  @OnBothBrokers
  void aDestinationOfAnotherKindIsAnErrorThatSaysSo(Stage stage) throws Exception {
    String channel = stage.channel();
    stage.foreigner().createPointToPoint(channel);
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(channel, String.class);

    assertThat(List.<ThrowingCallable>of(
            () -> topic.publish("lost?"),
            () -> topic.listen(text -> {}),
            () -> topic.subscribe("g", text -> {}),
            () -> bus.group("g", channel).create(channel)))
        .allSatisfy(call -> assertThatThrownBy(call)
            .isInstanceOf(TidingsException.class)
            .hasMessageContaining("'" + channel + "' exists as another kind"));

    assertThat(bus.topic(channel + "-free", String.class).publish("fine")).isNotNull();
    assertThat(bus.health().up()).isTrue();
  }

  @OnBothBrokers
  void aQueueWithOtherArgumentsIsNamedAndLeftAlone(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    GroupQueue group = bus.group("g", stage.channel());
    group.createOrdered(stage.channel());
    topic.publish("kept");

    assertThatThrownBy(() -> topic.subscribe("g", text -> {}))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("exists with other arguments", "ordered is fixed")
        .message()
        .containsPattern("exclusive|x-single-active-consumer");

    eventually(() -> assertThat(group.status()).contains(new Status(1, 0, 0, List.of())));
  }

  @OnBothBrokers
  void soIsAQueueThatSomeoneElseMadeUnderTheGroupsName(Stage stage) throws Exception {
    String queue = "tidings." + stage.channel() + ".g";
    String elsewhere = stage.channel() + "-elsewhere";
    Foreigner foreigner = stage.foreigner();
    foreigner.createQueue(elsewhere, queue);
    foreigner.send(elsewhere, "key", Raw.of(Map.of(), "kept"));

    assertThatThrownBy(
            () -> stage.bus().topic(stage.channel(), String.class).subscribe("g", text -> {}))
        .hasMessageContaining(queue)
        .message()
        .containsPattern("belongs to another address|exists with other arguments.*arg 'x-");

    assertThat(foreigner.take(queue).text()).isEqualTo("kept");
  }
}
