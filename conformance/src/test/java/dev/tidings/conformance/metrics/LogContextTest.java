package dev.tidings.conformance.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Extension;
import dev.tidings.PublishOptions;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.ChildJvm;
import dev.tidings.conformance.rig.ChildProcess;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.integration.RetryControl;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.slf4j.helpers.BasicMDCAdapter;
import org.slf4j.simple.SimpleServiceProvider;
import org.slf4j.spi.MDCAdapter;

/** Runs in a JVM of its own, since the tests' logger keeps no context. */
class LogContextTest {
  public static final class Logging extends SimpleServiceProvider {
    private final MDCAdapter context = new BasicMDCAdapter();

    @Override
    public MDCAdapter getMDCAdapter() {
      return context;
    }
  }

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

  @Test
  void theIdIsInTheContextDuringAHandlerAndNotAfter() {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ);
        ChildProcess service = ChildJvm.of(Service.class)
            .options("-XX:TieredStopAtLevel=1", "-Dslf4j.provider=" + Logging.class.getName())
            .args(stage.broker().url(), stage.channel())
            .start()) {
      assertThat(service.awaitExit()).as(service::output).isZero();
      assertThat(service.lines())
          .filteredOn(line -> line.startsWith("context"))
          .containsExactly("context: 1 the-id", "context: between null", "context: 2 the-id");
    }
  }
}
