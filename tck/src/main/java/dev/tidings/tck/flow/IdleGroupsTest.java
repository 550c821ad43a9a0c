package dev.tidings.tck.flow;

import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

@Slow
class IdleGroupsTest {
  /** Prints the names of its threads with five groups, and then every second with 45. */
  static final class Idler {
    public static void main(String[] args) throws InterruptedException {
      Topic<String> topic = Tidings.connect().topic(args[0], String.class);
      numbers(5).forEach(n -> topic.subscribe("few" + n, text -> {}));
      printThreads("few ");
      numbers(40).forEach(n -> topic.subscribe("many" + n, text -> {}));
      for (int second = 0; second < 200; second++) {
        printThreads("many ");
        Thread.sleep(1000);
      }
    }

    private static void printThreads(String label) {
      System.out.println(label
          + Thread.getAllStackTraces().keySet().stream()
              .map(Thread::getName)
              .sorted()
              .collect(Collectors.joining("|")));
    }
  }

  @Scenario
  void threadsDoNotGrowWithIdleGroups(Stage stage) {
    ChildProcess service = Service.start(stage, Idler.class);
    int few = service.awaitAfter("few ", 1).get(0).split("\\|", -1).length;

    // Pools let their spare threads go after a minute.
    patiently().atMost(Duration.ofSeconds(100)).untilAsserted(() -> {
      List<String> samples = service.after("many ");
      assertThat(samples).isNotEmpty();
      assertThat(samples.get(samples.size() - 1).split("\\|", -1)).hasSizeLessThan(few + 10);
    });
  }
}
