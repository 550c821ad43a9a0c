package dev.tidings.benchmarks.raw;

import dev.tidings.benchmarks.work.Flow;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import java.util.Iterator;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.SendAcknowledgementHandler;
import org.apache.activemq.artemis.api.core.client.ServerLocator;

/**
 * Artemis's core client, which lies beneath its JMS one: asynchronous sends, and acknowledgements
 * in runs.
 */
public final class RawArtemis extends Flow implements SendAcknowledgementHandler {
  /** Without a confirmation window, a send completes unconfirmed. */
  private static final String SENDING =
      "?confirmationWindowSize=1048576&producerWindowSize=%d&batchDelay=%d";

  private static final int ACKNOWLEDGE_BYTES = 400_000;

  private final RawCodec codec;
  private final ServerLocator sending;
  private final ServerLocator receiving;
  private final ClientSession out;
  private final ClientProducer producer;

  /** Connects. */
  public RawArtemis(Setup setup) throws Exception {
    super(setup);
    codec = new RawCodec(work.cargo(), "ce_");
    boolean unsafe = work.tuning() == Work.Tuning.UNSAFE;
    sending = ActiveMQClient.createServerLocator(setup.url()
        + SENDING.formatted(unsafe ? -1 : 1 << 20, work.tuning() == Work.Tuning.LATENCY ? 0 : 1));
    receiving = ActiveMQClient.createServerLocator(
        setup.url() + "?consumerWindowSize=" + (unsafe ? -1 : 4 << 20));
    out = sending.createSessionFactory().createSession(true, true);
    var factory = receiving.createSessionFactory();
    for (int i = 0; i < work.groups(); i++) {
      int group = i;
      ClientSession in = factory.createSession(true, true, ACKNOWLEDGE_BYTES);
      in.createQueue(QueueConfiguration.of(setup.group(group))
          .setAddress(setup.channel())
          .setRoutingType(RoutingType.MULTICAST)
          .setDurable(true));
      in.createConsumer(setup.group(group)).setMessageHandler(message -> receive(group, message));
      in.start();
    }
    producer = out.createProducer(setup.channel());
  }

  private void receive(int group, ClientMessage message) {
    byte[] body = new byte[message.getBodySize()];
    message.getBodyBuffer().readBytes(body);
    handle(group, codec.decode(body));
    try {
      message.acknowledge();
    } catch (ActiveMQException e) {
      published(e);
    }
  }

  @Override
  protected void publish(Iterator<Object> payloads) throws ActiveMQException {
    while (payloads.hasNext()) {
      byte[] body = codec.encode(payloads.next());
      ClientMessage message = out.createMessage(Message.BYTES_TYPE, true);
      message.getBodyBuffer().writeBytes(body);
      codec.headers().forEach((name, value) -> message.putStringProperty(name, (String) value));
      if (work.pace().blocks()) {
        producer.send(message);
        confirmed(1);
      } else {
        producer.send(message, this);
      }
    }
  }

  @Override
  public void sendAcknowledged(Message message) {
    confirmed(1);
  }

  @Override
  public void sendFailed(Message message, Exception failure) {
    published(failure);
  }

  @Override
  public void stop() throws ActiveMQException {
    receiving.close();
    for (int group = 0; group < work.groups(); group++) {
      out.deleteQueue(setup.group(group));
    }
    sending.close();
  }
}
