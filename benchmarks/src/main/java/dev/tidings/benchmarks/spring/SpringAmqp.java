package dev.tidings.benchmarks.spring;

import dev.tidings.benchmarks.work.Flow;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import java.io.IOException;
import java.util.Iterator;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitOperations;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;

/**
 * A {@code RabbitTemplate} and a listener container that acknowledges in runs. On a stock
 * connection each message has its own outcome; tuned, a batch has one.
 */
public final class SpringAmqp extends Flow {
  private final RawCodec codec = new RawCodec(work.cargo(), "cloudEvents:");
  private final boolean batches = work.tuning().batches();
  private final String exchange;
  private final CachingConnectionFactory connections;
  private final RabbitTemplate template;
  private final DirectMessageListenerContainer listener;

  /** Connects. */
  public SpringAmqp(Setup setup) {
    super(setup);
    exchange = setup.channel();
    connections = new CachingConnectionFactory("127.0.0.1", setup.port());
    connections.setPublisherConfirmType(
        batches
            ? CachingConnectionFactory.ConfirmType.SIMPLE
            : CachingConnectionFactory.ConfirmType.CORRELATED);
    template = new RabbitTemplate(connections);
    template.setUsePublisherConnection(true);

    RabbitAdmin admin = new RabbitAdmin(connections);
    TopicExchange topic = new TopicExchange(exchange);
    Queue queue = QueueBuilder.durable(exchange).quorum().build();
    admin.declareExchange(topic);
    admin.declareQueue(queue);
    admin.declareBinding(BindingBuilder.bind(queue).to(topic).with(RawCodec.TOPIC));

    listener = new DirectMessageListenerContainer(connections);
    listener.setQueues(queue);
    listener.setPrefetchCount(work.tuning() == Work.Tuning.UNSAFE ? 0xFFFF : 2000);
    listener.setMessagesPerAck(200);
    listener.setMessageListener(message -> handle(0, codec.decode(message.getBody())));
    listener.afterPropertiesSet();
    listener.start();
  }

  @Override
  protected void publish(Iterator<Object> payloads) {
    if (work.tuning() == Work.Tuning.STOCK_CONNECTION) {
      sendEach(template, payloads);
      return;
    }
    // Outside this scope each unconfirmed message would hold a channel of its own.
    template.invoke(channel -> {
      if (batches) {
        sendBatches(channel, payloads);
      } else {
        sendEach(channel, payloads);
      }
      return true;
    });
  }

  private void sendEach(RabbitOperations channel, Iterator<Object> payloads) {
    while (payloads.hasNext()) {
      CorrelationData outcome = new CorrelationData();
      var unused = outcome
          .getFuture()
          .thenAccept(
              confirm -> published(confirm.ack() ? null : new IOException(confirm.reason())));
      channel.send(exchange, RawCodec.TOPIC, message(payloads.next()), outcome);
    }
  }

  private void sendBatches(RabbitOperations channel, Iterator<Object> payloads) {
    int most = work.tuning() == Work.Tuning.UNSAFE ? Integer.MAX_VALUE : BATCH;
    while (payloads.hasNext()) {
      int count = 0;
      for (; count < most && payloads.hasNext(); count++) {
        channel.send(exchange, RawCodec.TOPIC, message(payloads.next()));
      }
      channel.waitForConfirmsOrDie(60_000);
      confirmed(count);
    }
  }

  private Message message(Object payload) {
    MessageProperties properties = new MessageProperties();
    properties.setContentType(MessageProperties.CONTENT_TYPE_JSON);
    properties.setHeaders(codec.headers());
    return new Message(codec.encode(payload), properties);
  }

  @Override
  public void stop() {
    listener.destroy();
    connections.destroy();
  }
}
