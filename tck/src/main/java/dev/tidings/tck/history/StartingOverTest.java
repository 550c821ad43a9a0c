package dev.tidings.tck.history;

import static dev.tidings.tck.support.BaseStage.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.History;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** A group that starts over on a history that has been trimmed meanwhile. */
@Slow
class StartingOverTest extends HistoryScenarios {
  @Scenario
  void whatWasHandledBeforeARestartMayBeTrimmed(Stage stage) {
    String channel = stage.channel();
    Tidings first = stage.bus("groups.g.from-history=true", "close.timeout=100ms");
    History history = stage.bus().history(channel);
    history.keep(Duration.ofHours(1));
    stage.closeLater(history::delete);
    Topic<String> topic = stage.bus().topic(channel, String.class);
    topic.publish("old");
    history.keep(Duration.ofHours(2));
    Instant split = Instant.now();
    patiently().until(() -> Instant.now().isAfter(split.plusSeconds(30)));
    topic.publishAll(List.of("handled", "waiting"));
    Inbox<String> started = new Inbox<>();
    first.topic(channel, String.class).subscribe("g", text -> {
      started.add(text);
      new CountDownLatch(text.equals("waiting") ? 1 : 0).await();
    });
    started.await(3);
    first.close();
    history.keep(Duration.ofSeconds(29));
    TextInbox inbox = new TextInbox();

    stage
        .bus("groups.g.from-history=true")
        .topic(channel, String.class)
        .subscribeWithDelivery("g", inbox);

    inbox.await("waiting");
    assertThat(inbox.texts()).containsExactly("handled", "waiting");
  }
}
