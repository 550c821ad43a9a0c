package dev.tidings.benchmarks.raw;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.tidings.benchmarks.work.Flow;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;

/** amqp-client: quorum queues, pipelined confirmations, and acknowledgements in runs. */
public final class RawRabbit extends Flow {
  private static final int MOST_BYTES = 16 << 20;

  private final RawCodec codec;
  private final Semaphore window;
  private final NavigableSet<Long> unconfirmed = new ConcurrentSkipListSet<>();
  private final Connection sending;
  private final Connection receiving;
  private final Channel out;

  /** Connects. */
  public RawRabbit(Setup setup) throws IOException, TimeoutException {
    super(setup);
    codec = new RawCodec(work.cargo(), "cloudEvents:");
    boolean unsafe = work.tuning() == Work.Tuning.UNSAFE;
    int fit = Math.max(2, MOST_BYTES / work.cargo().bytes());
    window = new Semaphore(unsafe ? Integer.MAX_VALUE / 2 : Math.min(4096, fit));
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost("127.0.0.1");
    factory.setPort(setup.port());
    factory.setAutomaticRecoveryEnabled(false);
    sending = factory.newConnection();
    receiving = factory.newConnection();

    out = sending.createChannel();
    out.exchangeDeclare(setup.channel(), "topic", true);
    out.confirmSelect();
    out.addConfirmListener(
        this::settle,
        (tag, multiple) -> published(new IOException("RabbitMQ refused message " + tag)));
    int prefetch = Math.min(2000, fit);
    for (int group = 0; group < work.groups(); group++) {
      consume(group, unsafe ? 0 : prefetch, Math.max(1, prefetch / 10));
    }
  }

  private void consume(int group, int prefetch, int run) throws IOException {
    String queue = setup.group(group);
    Channel in = receiving.createChannel();
    in.queueDeclare(queue, true, false, false, Map.of("x-queue-type", "quorum"));
    in.queueBind(queue, setup.channel(), RawCodec.TOPIC);
    in.basicQos(prefetch);
    in.basicConsume(
        queue,
        false,
        (consumer, delivery) -> {
          long tag = delivery.getEnvelope().getDeliveryTag();
          if (handle(group, codec.decode(delivery.getBody())) || tag % run == 0) {
            in.basicAck(tag, true);
          }
        },
        consumer -> {});
  }

  private void settle(long tag, boolean multiple) {
    NavigableSet<Long> settled = unconfirmed.subSet(multiple ? 0 : tag, true, tag, true);
    int count = 0;
    while (settled.pollFirst() != null) {
      published(null);
      count++;
    }
    window.release(count);
  }

  @Override
  protected void publish(Iterator<Object> payloads) throws IOException, InterruptedException {
    while (payloads.hasNext()) {
      byte[] body = codec.encode(payloads.next());
      AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
          .deliveryMode(2)
          .contentType("application/json")
          .headers(codec.headers())
          .build();
      window.acquire();
      unconfirmed.add(out.getNextPublishSeqNo());
      out.basicPublish(setup.channel(), RawCodec.TOPIC, properties, body);
      if (work.pace().blocks()) {
        out.waitForConfirmsOrDie();
      }
    }
  }

  @Override
  public void stop() throws IOException {
    receiving.close();
    for (int group = 0; group < work.groups(); group++) {
      out.queueDelete(setup.group(group));
    }
    sending.close();
  }
}
