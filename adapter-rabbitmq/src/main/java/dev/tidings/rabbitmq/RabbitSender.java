package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Message;
import dev.tidings.spi.Sender;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Publishes on a channel of its own, since an error closes the channel and should fail no other
 * target's messages.
 */
final class RabbitSender implements Sender {
  private record Sent(long sequence, Outgoing outgoing) {}

  private final Wire wire;
  private final com.rabbitmq.client.Channel channel;
  private final Topology.Address address;
  private final @Nullable String expiration;
  private final Consumer<BrokerException> broken;
  private final Deque<Sent> unconfirmed = new ArrayDeque<>();
  private volatile boolean returned;

  RabbitSender(Wire wire, Topology.Address address, Consumer<BrokerException> broken)
      throws BrokerException {
    this.wire = wire;
    this.address = address;
    this.broken = broken;
    this.expiration =
        address.delay().isZero() ? null : Long.toString(address.delay().toMillis());
    try {
      channel = wire.channel();
      channel.confirmSelect();
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
    channel.addConfirmListener(this::confirmed, this::rejected);
    channel.addShutdownListener(this::closed);
    channel.addReturnListener(message -> {
      // The broker goes on to confirm a returned message, so from here on its confirmations mean
      // nothing.
      returned = true;
      broken.accept(BrokerException.unreachable(
          "no queue is bound to " + address.exchange() + " by the key " + address.key(), null));
    });
  }

  @Override
  public void send(List<? extends Outgoing> batch) throws BrokerException {
    try {
      wire.publish(batch.get(batch.size() - 1), () -> write(batch));
    } catch (IOException | ShutdownSignalException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean trySend(Outgoing outgoing) throws BrokerException {
    try {
      return wire.tryPublish(outgoing, () -> write(List.of(outgoing)));
    } catch (IOException | ShutdownSignalException e) {
      throw failure(e);
    }
  }

  private BrokerException failure(Exception e) {
    if (e instanceof ShutdownSignalException signal) {
      closed(signal); // It closed before these were listed.
    }
    return Errors.of(e);
  }

  private void write(List<? extends Outgoing> batch) throws IOException {
    long sequence = channel.getNextPublishSeqNo();
    synchronized (unconfirmed) {
      for (Outgoing outgoing : batch) {
        unconfirmed.add(new Sent(sequence++, outgoing));
      }
    }
    boolean mandatory = address.key() != null;
    try {
      for (int i = 0; i < batch.size(); i++) {
        Message message = batch.get(i).message();
        BatchingSocket.moreFollows(i < batch.size() - 1);
        channel.basicPublish(
            address.exchange(),
            mandatory ? address.key() : message.routingKey(),
            mandatory,
            Messages.properties(message, expiration),
            message.body());
      }
    } finally {
      BatchingSocket.moreFollows(false);
    }
  }

  private void confirmed(long sequence, boolean multiple) {
    if (!returned) {
      for (Outgoing outgoing : take(sequence, multiple)) {
        wire.read(outgoing);
        outgoing.confirmed();
      }
    }
  }

  private void rejected(long sequence, boolean multiple) {
    // After a failover, RabbitMQ 3.10 can go on rejecting on this channel what a new one gets
    // through.
    BrokerException cause = BrokerException.unreachable(
        "a queue is full or failing, though others may have taken the message", null);
    take(sequence, multiple).forEach(outgoing -> outgoing.refused(cause));
    broken.accept(cause);
  }

  private void closed(ShutdownSignalException signal) {
    BrokerException cause = Errors.of(signal);
    // A missing exchange can be declared again. Sending again does not mend the other refusals.
    if (cause.isRefusal() && !signal.isHardError() && !Errors.is(AMQP.NOT_FOUND, signal)) {
      take(Long.MAX_VALUE, true).forEach(outgoing -> outgoing.refused(cause));
    }
    broken.accept(cause);
  }

  private List<Outgoing> take(long sequence, boolean multiple) {
    List<Outgoing> taken = new ArrayList<>();
    synchronized (unconfirmed) {
      for (Iterator<Sent> all = unconfirmed.iterator(); all.hasNext(); ) {
        Sent sent = all.next();
        if (sent.sequence() > sequence) {
          break;
        }
        if (multiple || sent.sequence() == sequence) {
          taken.add(sent.outgoing());
          all.remove();
        }
      }
    }
    return taken;
  }

  @Override
  public void close() {
    try {
      channel.abort();
    } catch (IOException e) {
      // It is closed either way.
    }
  }
}
