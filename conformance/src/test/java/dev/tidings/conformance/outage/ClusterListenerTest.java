package dev.tidings.conformance.outage;

import static dev.tidings.tck.support.BaseStage.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.rig.TestCluster;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The nodes of a RabbitMQ cluster learn at different times that a listener's queue has gone. */
class ClusterListenerTest {
  private static final int LISTENERS_PER_NODE = 40;

  @Test
  void listenersThatLeaveOneNodeRepeatNothingForPublishersOnAnother() {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ)) {
      TestCluster cluster = stage.closeLater(BrokerKind.RABBITMQ.startCluster());
      List<Topic<String>> topics = new ArrayList<>();
      for (TestBroker node : cluster.nodes()) {
        Tidings bus = Tidings.builder().url(node.url()).closeOnExit(false).connect();
        topics.add(stage.closeLater(bus).topic(stage.channel(), String.class));
      }
      AtomicInteger sent = new AtomicInteger();
      AtomicInteger handled = new AtomicInteger();
      AtomicInteger ends = new AtomicInteger();
      topics.get(0).subscribe("g", text -> (text.equals("end") ? ends : handled).incrementAndGet());
      AtomicBoolean over = new AtomicBoolean();
      List<CompletableFuture<Void>> publishers = topics.stream()
          .map(topic -> Background.run(() -> {
            List<String> batch =
                IntStream.range(0, 100).mapToObj(String::valueOf).toList();
            while (!over.get()) {
              sent.addAndGet(topic.publishAll(batch).size());
            }
            topic.publish("end");
          }))
          .toList();

      try {
        topics.stream()
            .map(topic -> Background.run(() -> listenAndLeave(topic)))
            .toList()
            .forEach(CompletableFuture::join);
      } finally {
        over.set(true);
      }

      publishers.forEach(CompletableFuture::join);
      patiently().until(() -> ends.get() >= topics.size() && handled.get() >= sent.get());
      assertThat(handled).hasValue(sent.get());
    }
  }

  private static void listenAndLeave(Topic<String> topic) {
    for (int i = 0; i < LISTENERS_PER_NODE; i++) {
      AtomicBoolean heard = new AtomicBoolean();
      try (Subscription listener = topic.listen(text -> heard.set(true))) {
        patiently().untilTrue(heard);
      }
    }
  }
}
