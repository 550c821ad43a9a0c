package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Topic;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

class ArrivalOrderTest {
  @Scenario
  void oneInstanceWithOneThreadHandlesMessagesOnceAndInOrderWhileItsWindowGrows(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    topic.subscribe("g", handled::add);
    List<String> sent = IntStream.range(0, 5000).mapToObj(Integer::toString).toList();

    topic.publishAll(sent);

    eventually(() -> assertThat(handled).hasSizeGreaterThanOrEqualTo(sent.size()));
    assertThat(List.copyOf(handled)).isEqualTo(sent);
  }
}
