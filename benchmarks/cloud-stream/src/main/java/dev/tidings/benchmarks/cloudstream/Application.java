package dev.tidings.benchmarks.cloudstream;

import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.MessageListenerContainer;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.stream.config.ListenerContainerCustomizer;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** One output binding and one group, with confirmations and a quorum queue. */
final class Application implements AutoCloseable {
  private static final String OUT = "orders";
  private static final String BINDING = "spring.cloud.stream.bindings.";
  private static final String RABBIT = "spring.cloud.stream.rabbit.bindings.";

  private final RawCodec codec = new RawCodec(Cargo.ORDER, "cloudEvents:");
  private final ConfigurableApplicationContext context;
  private final StreamBridge bridge;

  record Handler(Consumer<byte[]> body) {}

  @SpringBootApplication(proxyBeanMethods = false)
  static class Beans {
    @Bean
    Consumer<Message<byte[]>> handle(Handler handler) {
      return message -> handler.body().accept(message.getPayload());
    }

    @Bean
    @SuppressWarnings("removal") // The binder asks for this type.
    ListenerContainerCustomizer<MessageListenerContainer> acknowledgeInRuns() {
      return (container, queue, group) -> {
        if (container instanceof DirectMessageListenerContainer direct) {
          direct.setMessagesPerAck(200);
        }
      };
    }
  }

  Application(Setup setup, Consumer<Object> handler) {
    List<String> properties = new ArrayList<>(List.of(
        "logging.level.root=warn",
        "spring.rabbitmq.host=127.0.0.1",
        "spring.rabbitmq.port=" + setup.port(),
        "spring.rabbitmq.publisher-confirm-type=correlated",
        "spring.cloud.function.definition=handle",
        BINDING + OUT + ".destination=" + setup.channel(),
        RABBIT + OUT + ".producer.use-confirm-header=true",
        BINDING + "handle-in-0.destination=" + setup.channel(),
        BINDING + "handle-in-0.group=handlers",
        RABBIT + "handle-in-0.consumer.quorum.enabled=true"));
    if (setup.work().tuning() != Work.Tuning.DEFAULTS) {
      properties.addAll(List.of(
          BINDING + OUT + ".producer.use-native-encoding=true",
          BINDING + "handle-in-0.consumer.use-native-decoding=true",
          RABBIT + "handle-in-0.consumer.container-type=direct",
          RABBIT + "handle-in-0.consumer.prefetch=2000"));
    }
    Handler decoding = new Handler(body -> handler.accept(codec.decode(body)));
    context = new SpringApplicationBuilder(Beans.class)
        .web(WebApplicationType.NONE)
        .bannerMode(Banner.Mode.OFF)
        .properties(properties.toArray(String[]::new))
        .initializers(starting -> starting.getBeanFactory().registerSingleton("handler", decoding))
        .run();
    bridge = context.getBean(StreamBridge.class);
  }

  /** Publishes, and gives a future that fails unless the broker confirms. */
  CompletableFuture<?> publish(Object payload) {
    CorrelationData outcome = new CorrelationData();
    bridge.send(
        OUT,
        MessageBuilder.withPayload(codec.encode(payload))
            .copyHeaders(codec.headers())
            .setHeader(AmqpHeaders.PUBLISH_CONFIRM_CORRELATION, outcome)
            .build());
    return outcome.getFuture().thenAccept(confirm -> {
      if (!confirm.ack()) {
        throw new IllegalStateException("RabbitMQ refused a message: " + confirm.reason());
      }
    });
  }

  @Override
  public void close() {
    context.close();
  }
}
