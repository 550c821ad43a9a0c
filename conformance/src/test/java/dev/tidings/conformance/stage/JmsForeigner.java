package dev.tidings.conformance.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.rig.User;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;

final class JmsForeigner implements Foreigner {
  private final ActiveMQConnectionFactory factory;
  private final Connection connection;
  private final Session session;
  private final ClientSession core;

  JmsForeigner(TestBroker broker) throws JMSException {
    factory = new ActiveMQConnectionFactory("tcp://127.0.0.1:" + broker.port());
    connection = factory.createConnection(User.ADMIN.login(), User.ADMIN.password());
    connection.start();
    session = connection.createSession();
    core = ((ActiveMQSession) session).getCoreSession();
  }

  @Override
  public String prefix() {
    return "ce_";
  }

  @Override
  public void send(String address, String routingKey, Raw raw) throws JMSException {
    Message message;
    if (raw.jmsText()) {
      message = session.createTextMessage(raw.text());
    } else {
      BytesMessage bytes = session.createBytesMessage();
      bytes.writeBytes(raw.body());
      message = bytes;
    }
    // Through the core message, which takes the names that a bridge from another protocol would
    // set.
    raw.headers()
        .forEach((name, value) -> ((ActiveMQMessage) message)
            .getCoreMessage()
            .putObjectProperty(
                name, value instanceof List ? value.toString().getBytes(UTF_8) : value));
    if (raw.contentType() != null) {
      message.setStringProperty("contentType", raw.contentType());
    }
    try (MessageProducer producer = session.createProducer(session.createTopic(address))) {
      producer.send(message);
    }
  }

  @Override
  public void createQueue(String address, String queue) throws Exception {
    core.createQueue(
        QueueConfiguration.of(queue).setAddress(address).setRoutingType(RoutingType.MULTICAST));
  }

  @Override
  public void createPointToPoint(String address) throws Exception {
    core.createQueue(QueueConfiguration.of(address).setRoutingType(RoutingType.ANYCAST));
  }

  @Override
  public Raw take(String queue) throws Exception {
    String name = core.queueQuery(SimpleString.of(queue)).getAddress() + "::" + queue;
    try (MessageConsumer consumer = session.createConsumer(session.createTopic(name))) {
      Message message = requireNonNull(consumer.receive(60_000), "nothing came on " + queue);
      Map<String, Object> headers = new HashMap<>();
      for (Object key : Collections.list((java.util.Enumeration<?>) message.getPropertyNames())) {
        headers.put((String) key, message.getObjectProperty((String) key));
      }
      headers.remove("JMSXDeliveryCount");
      String contentType = (String) headers.remove("contentType");
      return message instanceof TextMessage text
          ? new Raw(headers, contentType, text.getText().getBytes(UTF_8), true)
          : new Raw(
              headers,
              contentType,
              requireNonNullElse(message.getBody(byte[].class), new byte[0]),
              false);
    }
  }

  @Override
  public long count(String queue) throws Exception {
    ClientSession.QueueQuery query = core.queueQuery(SimpleString.of(queue));
    return query.isExists() ? query.getMessageCount() : -1;
  }

  @Override
  public void deleteQueue(String queue) throws Exception {
    core.deleteQueue(queue);
  }

  @Override
  public void close() throws JMSException {
    connection.close();
    factory.close();
  }
}
