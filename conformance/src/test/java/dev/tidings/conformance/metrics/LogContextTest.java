package dev.tidings.conformance.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Extension;
import dev.tidings.Metadata;
import dev.tidings.PublishOptions;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.integration.RetryControl;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** Runs in a JVM of its own, since the tests' logger keeps no context. */
class LogContextTest {
  static final class Service {
    private Service() {}

    public static void main(String[] args) throws InterruptedException {
      CountDownLatch retried = new CountDownLatch(1);
      Extension afterwards = new RetryControl() {
        @Override
        public Duration retryDelay(Duration planned) {
          System.out.println("context: between " + MDC.get("messageId"));
          return Duration.ZERO;
        }
      };
      try (Tidings bus = Tidings.builder().url(args[0]).extension(afterwards).connect()) {
        Topic<String> topic = bus.topic(args[1], String.class);
        topic.subscribeWithDelivery("g", (text, delivery) -> {
          System.out.println("context: " + delivery.attempt() + " " + MDC.get("messageId"));
          if (delivery.attempt() == 1) {
            throw new IllegalStateException("not yet");
          }
          retried.countDown();
        });
        topic.publish("hello", PublishOptions.id("the-id"));
        retried.await();
      }
    }
  }

  @Subscriber(group = "reader")
  static final class Replaying implements Extension {
    @Subscribe(topic = "news")
    void on(String text) {
      print("during");
    }

    @Override
    public Map<String, String> logContext(Metadata message) {
      return Map.of("tenant", "inner", "added", "yes", "messageId", "forged");
    }

    private static void print(String when) {
      System.out.println("context: " + when + " " + new TreeMap<>(MDC.getCopyOfContextMap()));
    }

    public static void main(String[] args) {
      try (Tidings bus = Tidings.builder()
          .url(args[0])
          .set("channels.news.address", args[1])
          .set("channels.news.history", "1h")
          .extension(new Replaying())
          .connect()) {
        bus.topic("news", String.class).publish("hello", PublishOptions.id("the-id"));
        MDC.setContextMap(Map.of("tenant", "outer", "messageId", "earlier"));
        bus.replay("news").run(new Replaying());
        print("after");
      }
    }
  }

  @Test
  void theContextThatAThreadHadIsRestored() {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ);
        ChildProcess service = ChildJvm.of(Replaying.class)
            .options("-XX:TieredStopAtLevel=1", MdcLogging.OPTION)
            .args(stage.broker().url(), stage.channel())
            .start()) {
      assertThat(service.awaitExit()).as(service::output).isZero();
      assertThat(service.lines())
          .filteredOn(line -> line.startsWith("context"))
          .containsExactly(
              "context: during {added=yes, messageId=the-id, tenant=inner}",
              "context: after {messageId=earlier, tenant=outer}");
    }
  }

  @Test
  void theIdIsInTheContextDuringAHandlerAndNotAfter() {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ);
        ChildProcess service = ChildJvm.of(Service.class)
            .options("-XX:TieredStopAtLevel=1", MdcLogging.OPTION)
            .args(stage.broker().url(), stage.channel())
            .start()) {
      assertThat(service.awaitExit()).as(service::output).isZero();
      assertThat(service.lines())
          .filteredOn(line -> line.startsWith("context"))
          .containsExactly("context: 1 the-id", "context: between null", "context: 2 the-id");
    }
  }
}
