package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Message;
import dev.tidings.spi.Sender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.client.ClientSession;

/**
 * Sends to one queue alone. The broker confirms a send to a missing queue too, so the queue is
 * looked up before the send, and again before a confirmation is passed on.
 */
final class QueueSender implements Sender {
  private final ArtemisSender sender;
  private final String queue;
  private final Topology topology;
  private final Executor checker;
  private final Consumer<BrokerException> broken;
  private final Queue<Outgoing> unchecked = new ConcurrentLinkedQueue<>();

  QueueSender(
      JmsConnection connection,
      ClientSession.QueueQuery target,
      Topology topology,
      Executor checker,
      Consumer<BrokerException> broken)
      throws BrokerException {
    this.queue = target.getName().toString();
    this.topology = topology;
    this.checker = checker;
    this.broken = broken;
    this.sender = new ArtemisSender(
        connection, target.getAddress() + "::" + queue, target.getRoutingType(), false, broken);
  }

  @Override
  public void send(List<? extends Outgoing> batch) throws BrokerException {
    requireQueue();
    sender.send(batch.stream().map(Checked::new).toList());
  }

  private void requireQueue() throws BrokerException {
    if (!topology.queue(queue).isExists()) {
      throw BrokerException.unreachable("the queue " + queue + " has been deleted", null);
    }
  }

  private void check() {
    List<Outgoing> stored = new ArrayList<>();
    for (Outgoing next = unchecked.poll(); next != null; next = unchecked.poll()) {
      stored.add(next);
    }
    try {
      if (!stored.isEmpty()) {
        requireQueue();
        stored.forEach(Outgoing::confirmed);
      }
    } catch (BrokerException e) {
      broken.accept(e);
    }
  }

  @Override
  public void close() {
    sender.close();
  }

  private final class Checked implements Outgoing {
    private final Outgoing outgoing;

    Checked(Outgoing outgoing) {
      this.outgoing = outgoing;
    }

    @Override
    public Message message() {
      return outgoing.message();
    }

    @Override
    public Duration delay() {
      return outgoing.delay();
    }

    @Override
    public void confirmed() {
      unchecked.add(outgoing);
      checker.execute(QueueSender.this::check);
    }

    @Override
    public void refused(BrokerException cause) {
      outgoing.refused(cause);
    }
  }
}
