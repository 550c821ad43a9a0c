package dev.tidings.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Message;
import dev.tidings.spi.Sender;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Publishes on a channel of its own, since an error closes the channel and should fail no other
 * target's messages.
 */
final class RabbitSender implements Sender {
  private record Routed(Outgoing outgoing, Topology.Route route) {}

  private record Sent(long sequence, Outgoing outgoing) {}

  private final com.rabbitmq.client.Channel channel;
  private final Topology.Routes routes;
  private final Consumer<BrokerException> broken;
  private final Deque<Sent> unconfirmed = new ArrayDeque<>();
  private volatile boolean returned;

  RabbitSender(Wire wire, Topology.Routes routes, Consumer<BrokerException> broken)
      throws BrokerException {
    this.routes = routes;
    this.broken = broken;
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
          "no queue is bound to " + message.getExchange() + " by the key "
              + message.getRoutingKey(),
          null));
    });
  }

  @Override
  public void send(List<? extends Outgoing> batch) throws BrokerException {
    List<Routed> routed = new ArrayList<>(batch.size());
    for (Outgoing outgoing : batch) {
      try {
        routed.add(new Routed(outgoing, routes.of(outgoing.delay())));
      } catch (BrokerException e) {
        if (!e.isRefusal()) {
          throw e;
        }
        outgoing.refused(e);
      }
    }
    long sequence = channel.getNextPublishSeqNo();
    synchronized (unconfirmed) {
      for (Routed next : routed) {
        unconfirmed.add(new Sent(sequence++, next.outgoing()));
      }
    }
    try {
      for (Routed next : routed) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException("the write was given up");
        }
        publish(next.outgoing(), next.route());
      }
    } catch (IOException | ShutdownSignalException e) {
      if (e instanceof ShutdownSignalException signal) {
        closed(signal); // It closed before these were listed.
      }
      throw Errors.of(e);
    }
  }

  private void publish(Outgoing outgoing, Topology.Route route) throws IOException {
    Message message = outgoing.message();
    Duration delay = outgoing.delay();
    String expiration =
        delay.isZero() ? null : Long.toString(delay.plusNanos(999_999).toMillis());
    channel.basicPublish(
        route.exchange(),
        requireNonNullElse(route.key(), message.routingKey()),
        route.key() != null,
        Messages.properties(message, expiration),
        message.body().bytes());
  }

  private void confirmed(long sequence, boolean multiple) {
    if (!returned) {
      take(sequence, multiple).forEach(Outgoing::confirmed);
    }
  }

  private void rejected(long sequence, boolean multiple) {
    BrokerException cause = BrokerException.unreachable(
        "a queue is full or failing, though others may have taken the message", null);
    take(sequence, multiple).forEach(outgoing -> outgoing.refused(cause));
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
    Wire.close(channel);
  }
}
