package dev.tidings.conformance.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Delivery;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Inbox;
import java.net.URI;
import java.util.function.Function;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitMessagingTemplate;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.cloud.function.cloudevent.CloudEventMessageBuilder;
import org.springframework.cloud.function.cloudevent.CloudEventMessageUtils;
import org.springframework.cloud.function.context.FunctionCatalog;
import org.springframework.cloud.function.context.config.ContextFunctionCatalogAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.core.JmsMessagingTemplate;
import org.springframework.messaging.Message;

/**
 * A Spring Cloud Function answers an event of ours with one of its own, through Spring's templates.
 */
class CloudFunctionTest {
  static class Functions {
    @Bean
    Function<Message<Weather>, Message<Weather>> warm() {
      return event -> CloudEventMessageBuilder.withData(
              new Weather(event.getPayload().location(), 30, 50.0))
          .setType(CloudEventMessageUtils.getType(event))
          .setSource("/function")
          .setSubject(CloudEventMessageUtils.getId(event))
          .setHeader("ce-tenant", "acme")
          .build();
    }
  }

  @OnBothBrokers
  void eventsArriveWholeInBothDirections(Stage stage) throws Exception {
    String in = stage.channel();
    String out = in + "-out";
    var context = stage.closeLater(new AnnotationConfigApplicationContext(
        Class.forName(
            "org.springframework.cloud.function.cloudevent.CloudEventsFunctionExtensionConfiguration"),
        ContextFunctionCatalogAutoConfiguration.class,
        Functions.class));
    Function<Message<?>, Message<?>> warm =
        context.getBean(FunctionCatalog.class).lookup("warm", "application/json");
    stage.foreigner().createQueue(in, in + "-function");
    Tidings bus = stage.bus();
    Inbox<Delivery> answers = new Inbox<>();
    bus.topic(out + ".warmed", Weather.class)
        .where("temperature = 30 AND location = 'Oslo'")
        .subscribeWithDelivery("g", (weather, delivery) -> answers.add(delivery));

    Receipt receipt = bus.topic(in, Weather.class).publish(Weather.OSLO);
    if (stage.kind() == BrokerKind.ARTEMIS) {
      var factory = stage.closeLater(new ActiveMQConnectionFactory(
          "tcp://127.0.0.1:" + stage.broker().port(), User.ADMIN.login(), User.ADMIN.password()));
      var jms = new JmsMessagingTemplate(factory);
      Message<?> answer =
          warm.apply(jms.receive(ActiveMQDestination.createTopic(in + "::" + in + "-function")));
      // A function answers with HTTP's prefix and a URI, neither of which JMS can carry.
      jms.send(
          ActiveMQDestination.createTopic(out),
          CloudEventMessageBuilder.fromMessage(answer)
              .setHeader("ce-source", CloudEventMessageUtils.getSource(answer).toString())
              .build("ce_"));
    } else {
      var factory = new CachingConnectionFactory(URI.create(stage.url()));
      stage.closeLater(factory::destroy);
      var amqp = new RabbitMessagingTemplate(new RabbitTemplate(factory));
      amqp.send(out, "", warm.apply(amqp.receive(in + "-function")));
    }

    Delivery answer = answers.await(1).get(0);
    assertThat(answer.source()).isEqualTo("/function");
    assertThat(answer.headers())
        .containsEntry("subject", receipt.id())
        .containsEntry("tenant", "acme");
  }
}
