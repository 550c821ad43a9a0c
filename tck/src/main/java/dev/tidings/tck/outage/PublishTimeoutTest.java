package dev.tidings.tck.outage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.PublishException;
import dev.tidings.Topic;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Background;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

@Slow
class PublishTimeoutTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  @Scenario
  void publishThatWaitedForRoomEndsOnTimeThoughNewerOnesGotInFirst(Stage stage) throws Exception {
    FaultProxy proxy = stage.proxy();
    Topic<String> topic = stage
        .bus("broker.url=" + proxy.url(), "publish.timeout=" + TIMEOUT.toSeconds() + "s")
        .topic(stage.channel(), String.class);
    topic.publish("the way is open");
    String large = "x".repeat(1_000_000);
    Queue<Duration> times = new ConcurrentLinkedQueue<>();
    List<CompletableFuture<Void>> calls = new ArrayList<>();

    proxy.freezeAll();
    // Eight fill the buffer. The others, of every age, race for the room that each timeout frees.
    for (int call = 0; call < 48; call++) {
      calls.add(Background.run(() -> {
        long start = System.nanoTime();
        assertThatThrownBy(() -> topic.publishAsync(large).join())
            .hasCauseInstanceOf(PublishException.class);
        times.add(Duration.ofNanos(System.nanoTime() - start));
      }));
      Thread.sleep(call < 8 ? 0 : 500);
    }

    calls.forEach(CompletableFuture::join);
    assertThat(Collections.max(times)).isLessThan(TIMEOUT.plusSeconds(8));
    proxy.close();
  }
}
