package dev.tidings.benchmarks.spring;

import dev.tidings.benchmarks.work.Flow;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Iterator;
import java.util.Map;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.AbstractMessageListenerContainer;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SimpleMessageListenerContainer;

/**
 * A {@code JmsTemplate} and a listener container on a shared durable subscription. Its defaults are
 * Spring Boot's. On a stock connection each message has its own outcome; tuned, a batch is one
 * transaction.
 */
public final class SpringJms extends Flow implements CompletionListener {
  private static final String TUNED = "?batchDelay=1&cacheDestinations=true";

  private final RawCodec codec = new RawCodec(work.cargo(), "ce_");
  private final boolean batches = work.tuning().batches();
  private final CachingConnectionFactory sending;
  private final JmsTemplate template;
  private final AbstractMessageListenerContainer listener;

  /** Connects. */
  public SpringJms(Setup setup) {
    super(setup);
    ConnectionFactory connections = new ActiveMQConnectionFactory(setup.url()
        + switch (work.tuning()) {
          case DEFAULTS -> "";
          // Without this window, a send completes unconfirmed.
          case STOCK_CONNECTION, ONE_SCOPE -> "?confirmationWindowSize=1048576";
          case TUNED, LATENCY -> TUNED + "&producerWindowSize=1048576&consumerWindowSize=4194304";
          case UNSAFE -> TUNED + "&producerWindowSize=-1&consumerWindowSize=-1";
        });
    sending = new CachingConnectionFactory(connections);
    template = new JmsTemplate(sending);
    template.setPubSubDomain(true);
    template.setDefaultDestinationName(setup.channel());
    template.setSessionTransacted(batches);
    template.setMessageIdEnabled(work.tuning() == Work.Tuning.DEFAULTS);
    template.setMessageTimestampEnabled(work.tuning() == Work.Tuning.DEFAULTS);

    listener = container();
    listener.setConnectionFactory(connections);
    listener.setDestinationName(setup.channel());
    listener.setSubscriptionDurable(true);
    listener.setSubscriptionShared(true);
    listener.setSubscriptionName(setup.channel() + "-handlers");
    listener.setMessageListener((MessageListener) this::receive);
    // The default container subscribes in the background, and what is sent before that would be
    // lost.
    template.execute(session -> {
      session
          .createSharedDurableConsumer(
              session.createTopic(setup.channel()), listener.getSubscriptionName())
          .close();
      return true;
    });
    sending.resetConnection();
    listener.afterPropertiesSet();
    listener.start();
  }

  private AbstractMessageListenerContainer container() {
    if (work.tuning() == Work.Tuning.DEFAULTS) {
      DefaultMessageListenerContainer transacted = new DefaultMessageListenerContainer();
      transacted.setSessionTransacted(true);
      return transacted;
    }
    // Artemis then acknowledges after the listener, in runs.
    SimpleMessageListenerContainer inRuns = new SimpleMessageListenerContainer();
    inRuns.setSessionAcknowledgeMode(Session.DUPS_OK_ACKNOWLEDGE);
    return inRuns;
  }

  private void receive(Message message) {
    try {
      handle(0, codec.decode(message.getBody(byte[].class)));
    } catch (JMSException e) {
      published(e);
    }
  }

  @Override
  protected void publish(Iterator<Object> payloads) {
    if (work.pace().blocks()) {
      payloads.forEachRemaining(payload -> {
        template.send(session -> message(session, payload));
        confirmed(1);
      });
      return;
    }
    if (work.tuning() == Work.Tuning.STOCK_CONNECTION) {
      payloads.forEachRemaining(payload -> template.execute((session, producer) -> {
        producer.send(message(session, payload), this);
        return true;
      }));
      return;
    }
    template.execute((session, producer) -> {
      while (payloads.hasNext()) {
        if (batches) {
          sendBatch(session, producer, payloads);
        } else {
          producer.send(message(session, payloads.next()), this);
        }
      }
      return true;
    });
  }

  private void sendBatch(Session session, MessageProducer producer, Iterator<Object> payloads)
      throws JMSException {
    int count = 0;
    for (; count < BATCH && payloads.hasNext(); count++) {
      producer.send(message(session, payloads.next()));
    }
    session.commit();
    confirmed(count);
  }

  private Message message(Session session, Object payload) throws JMSException {
    BytesMessage message = session.createBytesMessage();
    message.writeBytes(codec.encode(payload));
    for (Map.Entry<String, Object> header : codec.headers().entrySet()) {
      message.setStringProperty(header.getKey(), (String) header.getValue());
    }
    return message;
  }

  @Override
  public void onCompletion(Message message) {
    confirmed(1);
  }

  @Override
  public void onException(Message message, Exception failure) {
    published(failure);
  }

  @Override
  public void stop() {
    listener.destroy();
    sending.destroy();
  }
}
