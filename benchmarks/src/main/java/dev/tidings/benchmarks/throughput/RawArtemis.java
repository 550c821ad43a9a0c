package dev.tidings.benchmarks.throughput;

import dev.tidings.benchmarks.work.Order;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.conformance.rig.TestBroker;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.Map;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/**
 * Artemis's JMS client: a shared durable subscription, asynchronous sends, and acknowledgements in
 * runs.
 */
final class RawArtemis extends Throughput implements CompletionListener {
  /**
   * Without a confirmation window a send completes unconfirmed. The producer window is flow
   * control.
   */
  private static final String SENDING =
      "?confirmationWindowSize=1048576&producerWindowSize=1048576&batchDelay=1&cacheDestinations=true";

  private static final String RECEIVING = "?consumerWindowSize=4194304&cacheDestinations=true";
  private static final int ACKNOWLEDGE_EVERY = 200;

  private final RawCodec codec = new RawCodec("ce_");
  private final Connection sending;
  private final Connection receiving;
  private final Session session;
  private final MessageProducer producer;
  private long received;

  RawArtemis(TestBroker broker, String topic) throws IOException, JMSException {
    receiving = new ActiveMQConnectionFactory(broker.url() + RECEIVING).createConnection();
    Session in = receiving.createSession(Session.CLIENT_ACKNOWLEDGE);
    in.createSharedDurableConsumer(in.createTopic(topic), topic + "-handlers")
        .setMessageListener(this::handle);
    receiving.start();

    sending = new ActiveMQConnectionFactory(broker.url() + SENDING).createConnection();
    session = sending.createSession();
    producer = session.createProducer(session.createTopic(topic));
    producer.setDisableMessageID(true);
    producer.setDisableMessageTimestamp(true);
  }

  private void handle(Message message) {
    try {
      if (tally.handled(codec.decode(message.getBody(byte[].class)))
          || ++received % ACKNOWLEDGE_EVERY == 0) {
        message.acknowledge();
      }
    } catch (JMSException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  void publish(Order order) throws JMSException {
    BytesMessage message = session.createBytesMessage();
    message.writeBytes(codec.encode(order));
    for (Map.Entry<String, Object> header : codec.headers().entrySet()) {
      message.setStringProperty(header.getKey(), (String) header.getValue());
    }
    producer.send(message, this);
  }

  @Override
  public void onCompletion(Message message) {
    tally.published(null);
  }

  @Override
  public void onException(Message message, Exception failure) {
    tally.published(failure);
  }

  @Override
  public void stop() throws JMSException {
    sending.close();
    receiving.close();
  }
}
