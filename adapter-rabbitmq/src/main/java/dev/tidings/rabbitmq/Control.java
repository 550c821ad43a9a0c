package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Declares and looks up broker objects, on the connection that never publishes. */
final class Control {
  private static final long DOUBT_NANOS = 240_000_000;

  interface Call<T> {
    T on(com.rabbitmq.client.Channel amqp) throws IOException;
  }

  private final Wire wire;
  private com.rabbitmq.client.@Nullable Channel channel;

  Control(Wire wire) {
    this.wire = wire;
  }

  /**
   * Creates what is missing or, where declaring is switched off, names it all. AMQP cannot check a
   * binding.
   */
  void ensure(Layout layout, Channel owner) throws BrokerException {
    List<String> missing = new ArrayList<>();
    for (Layout.Exchange exchange : layout.exchanges) {
      if (owner.declare() && !exchange.name().startsWith("amq.")) {
        declare(exchange, owner);
      } else if (!hasExchange(exchange.name())) {
        missing.add("the exchange " + exchange.name());
      }
    }
    for (Layout.Queue queue : layout.queues) {
      if (owner.declare()) {
        declare(queue);
      } else if (queue(queue.name()).isEmpty()) {
        missing.add("the queue " + queue.name());
      }
    }
    if (!missing.isEmpty()) {
      throw BrokerException.missing(String.join(", ", missing), owner);
    }
    if (owner.declare()) {
      bind(layout);
    }
  }

  /** Like {@link #ensure}, for what a group can do without. Returns whether it is there. */
  boolean offer(Layout layout, Channel owner) throws BrokerException {
    try {
      ensure(layout, owner);
      return true;
    } catch (BrokerException e) {
      if (!e.isRefusal()) {
        throw e;
      }
      return false;
    }
  }

  /** Marks an object as serving a channel's address, and refuses one that serves another. */
  void claim(String object, Channel owner) throws BrokerException {
    try {
      ensure(new Layout().owner(object, owner), owner);
    } catch (BrokerException e) {
      if (Errors.is(AMQP.PRECONDITION_FAILED, e)) {
        throw BrokerException.otherAddress(object, owner);
      } else if (!e.isRefusal()) {
        throw e;
      }
      checkAddress(object, owner);
    }
  }

  void checkAddress(String object, Channel owner) throws BrokerException {
    // Whoever claims it makes the second mark a moment after the first.
    for (int look = 0;
        hasExchange(Layout.ownerMark(object)) && !hasExchange(Layout.ownerMark(object, owner));
        look++) {
      if (look == 5) {
        throw BrokerException.otherAddress(object, owner);
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
    }
  }

  void disclaim(String object, Channel owner) throws BrokerException {
    call(amqp -> amqp.exchangeDelete(Layout.ownerMark(object)));
    call(amqp -> amqp.exchangeDelete(Layout.ownerMark(object, owner)));
  }

  /** Counts, giving the broker two seconds to notice that the last consumer has gone. */
  Optional<AMQP.Queue.DeclareOk> queueOnceIdle(String name) throws BrokerException {
    Optional<AMQP.Queue.DeclareOk> queue = queue(name);
    for (int i = 0;
        i < 20 && queue.filter(found -> found.getConsumerCount() > 0).isPresent();
        i++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      queue = queue(name);
    }
    return queue;
  }

  void bind(Layout layout) throws BrokerException {
    for (Layout.Binding binding : layout.bindings) {
      call(amqp -> binding.toExchange()
          ? amqp.exchangeBind(binding.destination(), binding.source(), binding.key())
          : amqp.queueBind(binding.destination(), binding.source(), binding.key()));
    }
  }

  private void declare(Layout.Exchange exchange, Channel owner) throws BrokerException {
    try {
      call(amqp -> amqp.exchangeDeclare(
          exchange.name(),
          exchange.type(),
          true,
          false,
          exchange.internal(),
          exchange.arguments()));
    } catch (BrokerException e) {
      if (!Errors.is(AMQP.PRECONDITION_FAILED, e)) {
        throw e;
      }
      // The broker compares this argument last, so the exchange is of the right kind.
      if (!e.getMessage().contains("'alternate-exchange'")
          || !exchange.name().equals(owner.address())) {
        throw BrokerException.refused(
            "channel " + owner.name() + " needs a durable " + exchange.type() + " exchange, and '"
                + exchange.name() + "' exists as another kind: " + e.getMessage(),
            e);
      }
    }
  }

  private void declare(Layout.Queue queue) throws BrokerException {
    try {
      call(amqp -> amqp.queueDeclare(queue.name(), true, false, false, queue.arguments()));
    } catch (BrokerException e) {
      if (!Errors.is(AMQP.PRECONDITION_FAILED, e)) {
        throw e;
      }
      String hint = e.getMessage().contains("x-single-active-consumer")
          ? " (whether a group is ordered is fixed when it is created)"
          : "";
      throw BrokerException.refused(
          "the queue " + queue.name() + " exists with other arguments, and is left as it is" + hint
              + ": " + e.getMessage(),
          e);
    }
  }

  boolean hasExchange(String name) throws BrokerException {
    return ifFound(amqp -> amqp.exchangeDeclarePassive(name)).isPresent();
  }

  Optional<AMQP.Queue.DeclareOk> queue(String name) throws BrokerException {
    return ifFound(amqp -> count(amqp, name));
  }

  /**
   * RabbitMQ calls a quorum queue empty and unused if it does not answer within 250 ms, so such an
   * answer is believed only if it came about as quickly as any other.
   */
  static AMQP.Queue.DeclareOk count(com.rabbitmq.client.Channel amqp, String name)
      throws IOException {
    for (int attempt = 0; attempt < 60; attempt++) {
      long asked = System.nanoTime();
      AMQP.Queue.DeclareOk answer = amqp.queueDeclarePassive(name);
      long answered = System.nanoTime();
      if (answer.getMessageCount() > 0
          || answer.getConsumerCount() > 0
          || answered - asked < DOUBT_NANOS) {
        return answer;
      }
      // A slow network is no reason for doubt, once a second look has agreed.
      amqp.basicQos(RabbitCursor.PREFETCH);
      if (attempt > 2 && answered - asked - (System.nanoTime() - answered) < DOUBT_NANOS / 2) {
        return answer;
      }
    }
    throw new IOException("the queue " + name + " is too busy to be counted");
  }

  private <T> Optional<T> ifFound(Call<T> call) throws BrokerException {
    try {
      return Optional.of(call(call));
    } catch (BrokerException e) {
      if (Errors.is(AMQP.NOT_FOUND, e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  synchronized <T> T call(Call<T> call) throws BrokerException {
    try {
      com.rabbitmq.client.Channel open = channel != null ? channel : wire.channel();
      // An error closes a channel, and a call that timed out leaves its answer due on it.
      channel = null;
      T result = call.on(open);
      channel = open;
      return result;
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }
}
