package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Sender;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;

/** Sends on a session of its own, so that a full address blocks no other. */
final class ArtemisSender implements Sender {
  private final JmsConnection connection;
  private final JmsSession session;
  private final MessageProducer producer;
  private final JmsMessages messages;
  private final boolean text;
  private final Consumer<BrokerException> broken;

  /**
   * Opens one.
   *
   * @param address an address, or {@code address::queue}
   * @param text whether to write text messages
   */
  ArtemisSender(
      JmsConnection connection,
      String address,
      RoutingType routing,
      boolean text,
      Consumer<BrokerException> broken)
      throws BrokerException {
    this.connection = connection;
    this.session = connection.session();
    this.messages = new JmsMessages(session);
    this.text = text;
    this.broken = broken;
    try {
      producer = producer(session, address, routing);
    } catch (BrokerException e) {
      close();
      throw e;
    }
  }

  static MessageProducer producer(JmsSession session, String address, RoutingType routing)
      throws BrokerException {
    ActiveMQDestination destination = routing == RoutingType.ANYCAST
        ? ActiveMQDestination.createQueue(address)
        : ActiveMQDestination.createTopic(address);
    // Otherwise the client creates whatever is missing, with the broker's default settings.
    destination.setCreated(true);
    return Errors.call(() -> {
      MessageProducer producer = session.jms().createProducer(destination);
      producer.setDisableMessageID(true);
      return producer;
    });
  }

  @Override
  public void send(List<? extends Outgoing> batch) throws BrokerException {
    for (Outgoing outgoing : batch) {
      try {
        Errors.run(() -> write(outgoing));
      } catch (BrokerException e) {
        if (!e.isRefusal()) {
          throw e;
        }
        // An address that is full and set to FAIL refuses the credit for a message.
        outgoing.refused(e);
      }
    }
    connection.flush();
  }

  private void write(Outgoing outgoing) throws JMSException, IOException {
    // Rounded up, so that it never comes early.
    producer.setDeliveryDelay(outgoing.delay().isZero() ? 0 : outgoing.delay().toMillis() + 1);
    producer.send(messages.create(outgoing.message(), text), new CompletionListener() {
      @Override
      public void onCompletion(Message sent) {
        outgoing.confirmed();
      }

      @Override
      public void onException(Message sent, Exception exception) {
        BrokerException error = Errors.of(exception);
        if (error.isRefusal()) {
          outgoing.refused(error);
        } else {
          broken.accept(error);
        }
      }
    });
  }

  @Override
  public void close() {
    session.close();
  }
}
