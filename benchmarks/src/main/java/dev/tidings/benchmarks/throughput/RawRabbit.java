package dev.tidings.benchmarks.throughput;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.tidings.benchmarks.work.Order;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.conformance.rig.TestBroker;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** amqp-client: a quorum queue, pipelined confirmations, and acknowledgements in runs. */
final class RawRabbit extends Throughput {
  private static final int MOST_UNCONFIRMED = 4096;
  private static final int PREFETCH = 2000;
  private static final int ACKNOWLEDGE_EVERY = 200;

  private final RawCodec codec = new RawCodec("cloudEvents:");
  private final Semaphore window = new Semaphore(MOST_UNCONFIRMED);
  private final NavigableSet<Long> unconfirmed = new ConcurrentSkipListSet<>();
  private final String exchange;
  private final Connection sending;
  private final Connection receiving;
  private final Channel out;

  RawRabbit(TestBroker broker, String exchange) throws IOException, TimeoutException {
    this.exchange = exchange;
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost("127.0.0.1");
    factory.setPort(broker.port());
    factory.setAutomaticRecoveryEnabled(false);
    sending = factory.newConnection();
    receiving = factory.newConnection();

    Channel in = receiving.createChannel();
    in.exchangeDeclare(exchange, "topic", true);
    in.queueDeclare(exchange, true, false, false, Map.of("x-queue-type", "quorum"));
    in.queueBind(exchange, exchange, Order.CONTRACT);
    in.basicQos(PREFETCH);
    in.basicConsume(
        exchange,
        false,
        (consumer, delivery) -> {
          long tag = delivery.getEnvelope().getDeliveryTag();
          if (tally.handled(codec.decode(delivery.getBody())) || tag % ACKNOWLEDGE_EVERY == 0) {
            in.basicAck(tag, true);
          }
        },
        consumer -> {});

    out = sending.createChannel();
    out.confirmSelect();
    out.addConfirmListener(
        (tag, multiple) -> settle(tag, multiple, null),
        (tag, multiple) ->
            settle(tag, multiple, new IOException("RabbitMQ refused message " + tag)));
  }

  private void settle(long tag, boolean multiple, @Nullable Throwable failure) {
    NavigableSet<Long> settled = unconfirmed.subSet(multiple ? 0 : tag, true, tag, true);
    int count = 0;
    while (settled.pollFirst() != null) {
      tally.published(failure);
      count++;
    }
    window.release(count);
  }

  @Override
  void publish(Order order) throws IOException, InterruptedException, TimeoutException {
    byte[] body = codec.encode(order);
    AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
        .deliveryMode(2)
        .contentType("application/json")
        .headers(codec.headers())
        .build();
    if (!window.tryAcquire(1, TimeUnit.MINUTES)) {
      throw new TimeoutException("RabbitMQ has stopped confirming");
    }
    unconfirmed.add(out.getNextPublishSeqNo());
    out.basicPublish(exchange, Order.CONTRACT, properties, body);
  }

  @Override
  public void stop() throws IOException {
    sending.close();
    receiving.close();
  }
}
