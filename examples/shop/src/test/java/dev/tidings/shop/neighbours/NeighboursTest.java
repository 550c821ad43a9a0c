package dev.tidings.shop.neighbours;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.Delivery;
import dev.tidings.PublishOptions;
import dev.tidings.Publisher;
import dev.tidings.Receipt;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.shop.events.InvoiceIssued;
import dev.tidings.shop.events.OrderPlaced;
import java.math.BigDecimal;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.core.ExchangeTypes;
import org.springframework.amqp.rabbit.annotation.Exchange;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.QueueBinding;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.support.converter.JacksonJsonMessageConverter;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.messaging.handler.annotation.Header;
import tools.jackson.databind.json.JsonMapper;

/** Spring AMQP and Spring JMS exchange messages with Tidings, in one application with it. */
class NeighboursTest {
  private static final UUID ID = UUID.randomUUID();
  private static final OrderPlaced ORDER = new OrderPlaced(ID, "thé", 2);
  private static final InvoiceIssued INVOICE = new InvoiceIssued(ID, new BigDecimal("9.00"));

  record Seen(Object payload, String id, String tenant) {}

  @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
  @Import(Orders.class)
  static class Application {}

  @Publisher
  interface Invoices {
    Receipt issue(InvoiceIssued invoice, PublishOptions options);
  }

  @Subscriber(group = "orders")
  static class Orders {
    final BlockingQueue<Seen> seen = new LinkedBlockingQueue<>();

    @Subscribe
    void on(OrderPlaced order, Delivery delivery) {
      seen.add(new Seen(order, delivery.id(), delivery.headers().get("tenant")));
    }
  }

  static class AmqpNeighbour {
    final CompletableFuture<Seen> seen = new CompletableFuture<>();

    @RabbitListener(
        bindings =
            @QueueBinding(
                value = @Queue("ledger"),
                exchange = @Exchange(name = "shop", type = ExchangeTypes.TOPIC),
                key = "shop.invoice.*"))
    void on(
        InvoiceIssued invoice,
        @Header("cloudEvents:id") String id,
        @Header("tenant") String tenant) {
      seen.complete(new Seen(invoice, id, tenant));
    }
  }

  static class JmsNeighbour {
    final CompletableFuture<Seen> seen = new CompletableFuture<>();

    @JmsListener(id = "ledger", destination = "shop", selector = "ce_type = 'shop.invoice.issued'")
    void on(String json, @Header("ce_id") String id, @Header("tenant") String tenant) {
      seen.complete(new Seen(JsonMapper.shared().readValue(json, InvoiceIssued.class), id, tenant));
    }
  }

  @Test
  void springAmqp() throws Exception {
    try (TestBroker broker = BrokerKind.RABBITMQ.start();
        ConfigurableApplicationContext context = start(
            broker,
            new Class<?>[] {AmqpNeighbour.class, JacksonJsonMessageConverter.class},
            "spring.rabbitmq.addresses")) {
      context
          .getBean(RabbitTemplate.class)
          .convertAndSend("shop", "shop.order.placed", ORDER, message -> {
            message
                .getMessageProperties()
                .setHeaders(Map.of(
                    "cloudEvents:type",
                    "shop.order.placed",
                    "cloudEvents:id",
                    "o1",
                    "tenant",
                    "t"));
            return message;
          });

      exchange(context, context.getBean(AmqpNeighbour.class).seen);
    }
  }

  @Test
  void springJms() throws Exception {
    try (TestBroker broker = BrokerKind.ARTEMIS.start();
        ConfigurableApplicationContext context =
            start(broker, new Class<?>[] {JmsNeighbour.class}, "spring.artemis.broker-url")) {
      // tidings-embedded is on the class path, which Boot would take as a wish for its own broker.
      assertThat(context.containsBean("embeddedActiveMq")).isFalse();
      var listener = (DefaultMessageListenerContainer)
          context.getBean(JmsListenerEndpointRegistry.class).getListenerContainer("ledger");
      await().atMost(30, SECONDS).until(listener::isRegisteredWithDestination);

      String json = JsonMapper.shared().writeValueAsString(ORDER);
      context.getBean(JmsTemplate.class).convertAndSend("shop", json, message -> {
        message.setStringProperty("ce_type", "shop.order.placed");
        message.setStringProperty("ce_id", "o1");
        message.setStringProperty("tenant", "t");
        return message;
      });

      exchange(context, context.getBean(JmsNeighbour.class).seen);
    }
  }

  /** Checks that Tidings got the neighbour's order, and that the neighbour gets an invoice. */
  private static void exchange(
      ConfigurableApplicationContext context, CompletableFuture<Seen> byNeighbour)
      throws Exception {
    assertThat(context.getBean(Orders.class).seen.poll(30, SECONDS))
        .isEqualTo(new Seen(ORDER, "o1", "t"));

    Receipt receipt =
        context.getBean(Invoices.class).issue(INVOICE, PublishOptions.header("tenant", "t"));
    assertThat(byNeighbour.get(30, SECONDS)).isEqualTo(new Seen(INVOICE, receipt.id(), "t"));
  }

  private static ConfigurableApplicationContext start(
      TestBroker broker, Class<?>[] neighbour, String key) {
    return new SpringApplicationBuilder(Application.class)
        .sources(neighbour)
        .web(WebApplicationType.NONE)
        .run(
            "--spring.application.name=neighbours",
            "--spring.jms.pub-sub-domain=true",
            "--" + key + "=" + broker.url(),
            "--tidings.broker.url=" + broker.url(),
            "--tidings.channels.shop.jms-text=true",
            "--tidings.registry.url=");
  }
}
