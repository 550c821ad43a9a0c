package dev.tidings.conformance.interop;

import static dev.tidings.tck.support.BaseStage.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.Delivery;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.TextInbox;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.util.Map;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.message.JmsMessage;
import org.apache.qpid.jms.provider.amqp.message.AmqpJmsMessageFacade;
import org.apache.qpid.proton.amqp.Symbol;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Clients that reach Artemis by AMQP 1.0 or OpenWire. */
class OtherProtocolsTest {
  @AutoClose
  final Stage stage = new Stage(BrokerKind.ARTEMIS);

  private final String channel = stage.channel();

  private JMSContext qpid(String options) {
    return stage.closeLater(
        new JmsConnectionFactory("amqp://127.0.0.1:" + stage.broker().port() + options)
            .createContext(User.ADMIN.login(), User.ADMIN.password()));
  }

  private static AmqpJmsMessageFacade amqp(Message message) {
    return (AmqpJmsMessageFacade) ((JmsMessage) message).getFacade();
  }

  /** Returns the deliveries of two groups, one of which has a retry. */
  private TextInbox subscribe() {
    TextInbox inbox = new TextInbox();
    Topic<String> topic = stage.bus().topic(channel, String.class);
    topic.subscribeWithDelivery("a", inbox);
    topic.subscribeWithDelivery("b", (text, delivery) -> {
      inbox.handle(text, delivery);
      if (delivery.attempt() == 1) {
        throw new IllegalStateException("not yet");
      }
    });
    return inbox;
  }

  private static void assertDelivered(TextInbox inbox, String id, Map<String, String> headers) {
    eventually(() -> assertThat(inbox.deliveries()).hasSize(3));
    assertThat(inbox.deliveries())
        .extracting(Delivery::id, Delivery::headers)
        .containsOnly(tuple(id, headers));
  }

  @Test
  void anAmqpMessageKeepsItsIdAndShowsOnlyItsOwnHeaders() throws Exception {
    TextInbox inbox = subscribe();
    JMSContext jms = qpid("");
    Message message = jms.createTextMessage("hello");
    message.setStringProperty("tenant", "acme");

    jms.createProducer().send(jms.createTopic(channel), message);

    assertDelivered(inbox, message.getJMSMessageID(), Map.of("tenant", "acme"));
  }

  @Test
  void soDoesOneWhoseIdIsAUuid() throws Exception {
    TextInbox inbox = subscribe();
    JMSContext jms = qpid("?jms.messageIDPolicy.messageIDType=UUID");
    Message message = jms.createTextMessage("hello");

    jms.createProducer().send(jms.createTopic(channel), message);

    assertDelivered(inbox, amqp(message).getProviderMessageIdObject().toString(), Map.of());
  }

  @Test
  void anOpenWireMessageDoesToo() throws Exception {
    TextInbox inbox = subscribe();
    var connection = stage.closeLater(new ActiveMQConnectionFactory(
            "tcp://127.0.0.1:" + stage.broker().port() + "?jms.watchTopicAdvisories=false")
        .createConnection(User.ADMIN.login(), User.ADMIN.password()));
    var session = connection.createSession(false, 1);
    var message = session.createTextMessage("hello");
    message.setStringProperty("tenant", "acme");

    session.createProducer(session.createTopic(channel)).send(message);

    assertDelivered(inbox, message.getJMSMessageID(), Map.of("tenant", "acme"));
  }

  @Test
  void anAmqpContentTypeDecidesTheMode() throws Exception {
    TextInbox inbox = subscribe();
    JMSContext jms = qpid("");
    BytesMessage message = jms.createBytesMessage();
    message.writeBytes(
        "{\"specversion\":\"1.0\",\"id\":\"e\",\"type\":\"t\",\"subject\":\"s\",\"data\":[1]}"
            .getBytes(UTF_8));
    message.setStringProperty("cloudEvents_type", "t");
    amqp(message).setContentType(Symbol.valueOf("application/cloudevents+json"));

    jms.createProducer().send(jms.createTopic(channel), message);

    assertDelivered(inbox, "e", Map.of("subject", "s"));
    assertThat(inbox.texts()).containsOnly("[1]");
  }

  @Test
  void anAmqpConsumerGetsTheContentTypeTheIdAndTheAttributes() throws Exception {
    Topic<Weather> topic = stage
        .bus("channels." + channel + ".attribute-prefix=cloudEvents:")
        .topic(channel, Weather.class);
    topic.publish(Weather.OSLO);
    JMSContext jms = qpid("?jms.validatePropertyNames=false");
    var consumer = jms.createConsumer(jms.createTopic(channel));

    Receipt receipt = topic.publish(Weather.OSLO);
    topic.publish(Weather.OSLO, PublishOptions.id("order 17"));

    Message first = consumer.receive(60_000);
    assertThat(amqp(first).getProviderMessageIdObject()).isEqualTo(receipt.id());
    assertThat(amqp(first).getContentType().toString()).isEqualTo("application/json");
    assertThat(first.getStringProperty("cloudEvents:type")).isEqualTo("interop.weather");
    assertThat(first.getBody(byte[].class)).asString(UTF_8).isEqualTo(Weather.OSLO_JSON);
    assertThat(amqp(consumer.receive(60_000)).getProviderMessageIdObject()).isEqualTo("order 17");
  }
}
