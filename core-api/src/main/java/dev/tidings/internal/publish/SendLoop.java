package dev.tidings.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.tidings.internal.link.Link;
import dev.tidings.internal.publish.machine.Entry;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Message;
import dev.tidings.spi.Sender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The life of one sender. Each method only queues its work, which may block on the broker. */
final class SendLoop {
  private interface Step {
    void run() throws BrokerException;
  }

  private final SendBuffer buffer;
  private final int generation;
  private final Executor serial;
  private @Nullable Sender sender;
  private @Nullable Thread writer;
  private boolean closed;

  SendLoop(SendBuffer buffer, int generation, Executor serial) {
    this.buffer = buffer;
    this.generation = generation;
    this.serial = serial;
  }

  void open(Connection connection, Link.Declaration before) {
    queue(() -> {
      if (enter(null)) {
        before.declare(connection);
        sender = connection.sender(buffer.target, this::fail);
        buffer.fire(machine -> machine.opened(generation));
      }
    });
  }

  void write(List<Entry> entries) {
    List<Outgoing> batch = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      batch.add(new Outgoing((Pending) entry, entry.writes() > 1));
    }
    queue(() -> {
      try {
        if (enter(Thread.currentThread())) {
          requireNonNull(sender).send(batch);
        }
      } finally {
        enter(null);
        Thread.interrupted();
      }
      buffer.fire(machine -> machine.written(generation));
    });
  }

  private synchronized boolean enter(@Nullable Thread thread) {
    writer = thread;
    return !closed;
  }

  synchronized void close() {
    closed = true;
    if (writer != null) {
      writer.interrupt();
    }
    queue(() -> {
      if (sender != null) {
        sender.close();
      }
    });
  }

  private void queue(Step step) {
    serial.execute(() -> {
      try {
        step.run();
      } catch (Throwable e) {
        fail(BrokerException.of(e));
      }
    });
  }

  private void fail(BrokerException cause) {
    buffer.fire(machine -> machine.failed(generation, cause));
  }

  private final class Outgoing implements Sender.Outgoing {
    private final Pending pending;
    private final boolean again;

    Outgoing(Pending pending, boolean again) {
      this.pending = pending;
      this.again = again;
    }

    @Override
    public Message message() {
      return again && buffer.target instanceof Channel
          ? RetryHeaders.resent(pending.message)
          : pending.message;
    }

    @Override
    public Duration delay() {
      return pending.delay;
    }

    @Override
    public void confirmed() {
      buffer.fire(machine -> machine.confirmed(generation, pending));
    }

    @Override
    public void refused(BrokerException cause) {
      buffer.fire(machine -> machine.refused(generation, pending, cause));
    }
  }
}
