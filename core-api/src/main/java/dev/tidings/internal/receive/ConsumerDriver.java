package dev.tidings.internal.receive;

import static java.util.Objects.requireNonNull;

import dev.tidings.Health;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.publish.Publishing;
import dev.tidings.internal.receive.machine.Consumer;
import dev.tidings.internal.receive.machine.Effect;
import dev.tidings.internal.receive.machine.Job;
import dev.tidings.internal.receive.machine.ReceiveMachine;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.TemporaryQueue;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one consumer's effects on its broker, in order, and feeds the answers back. */
final class ConsumerDriver {
  private static final Logger LOG = LoggerFactory.getLogger(ConsumerDriver.class);

  final Consumer state;
  final Declaration declaration;
  final Processor processor;

  private final SubscriberDriver driver;
  private final Link link;
  private final RetrySender retries;
  private final Executor serial;
  private final Runnable onGap;
  private final Runnable watcher = this::linkChanged;
  private @Nullable Connection connection;
  private @Nullable Receiver receiver;
  private boolean everOpened;

  /** Why it last closed, until it is open again. */
  private @Nullable String reported;

  /** What the history lacks of what the group was to start from. Trying again cannot mend it. */
  private volatile @Nullable BrokerException historyGap;

  private volatile int generation;
  private volatile @Nullable BrokerException trouble;

  ConsumerDriver(
      SubscriberDriver driver,
      Declaration declaration,
      Processor processor,
      Publishing publishing,
      Runnable onGap) {
    this.driver = driver;
    this.state = driver.ask(ReceiveMachine::addConsumer);
    this.declaration = declaration;
    this.link = declaration.link;
    this.processor = processor;
    this.serial = driver.threads.serial();
    this.retries = new RetrySender(driver, declaration, processor, publishing, serial);
    this.onGap = onGap;
  }

  /** Declares what it reads, now and on every later connection. */
  void declare(Deadline deadline) throws BrokerException {
    link.watch(watcher);
    linkChanged();
    declaration.keepDeclared(deadline);
  }

  void detach() {
    link.unwatch(watcher);
    link.stopDeclaring(declaration);
  }

  private void linkChanged() {
    driver.fire(machine -> {
      Connection now = link.connection();
      if (now != connection) {
        connection = now;
        machine.connected(state, now != null);
      }
    });
  }

  /** Called under the driver's lock. */
  void carryOut(Effect.OnBroker effect) {
    Connection current = connection;
    serial.execute(() -> driver.guarded(() -> {
      try {
        perform(effect, current);
      } catch (BrokerException | RuntimeException | Error e) {
        lost(generation, BrokerException.of(e));
      }
    }));
  }

  private void perform(Effect.OnBroker effect, @Nullable Connection current)
      throws BrokerException {
    Receiver open = receiver;
    if (effect instanceof Effect.Open opening) {
      open(opening, requireNonNull(current));
    } else if (effect instanceof Effect.Close close) {
      receiver = null;
      try (open) {
        report(close.cause());
        retries.abandon();
      } finally {
        driver.fire(machine -> machine.closed(state));
      }
    } else if (open == null) {
      return;
    } else if (effect instanceof Effect.Acknowledge done) {
      open.acknowledge(deliveries(done.jobs()));
      done.jobs().forEach(job -> ((ReceivedJob) job).free());
    } else if (effect instanceof Effect.Resize resize) {
      boolean changed = open.resize(resize.window());
      driver.fire(machine -> machine.resized(state, changed));
    } else if (effect instanceof Effect.GiveBack back) {
      open.giveBack(deliveries(back.keep()));
      driver.fire(machine -> machine.gaveBack(state));
    } else if (effect instanceof Effect.Ping ping) {
      boolean alive = open.ping();
      driver.fire(machine -> machine.pinged(ping, alive));
    } else {
      retries.perform(effect);
    }
  }

  private static List<Received> deliveries(List<Job> jobs) {
    return jobs.stream().map(job -> ((ReceivedJob) job).received).toList();
  }

  private void open(Effect.Open opening, Connection on) throws BrokerException {
    int mine = opening.generation();
    generation = mine;
    Receiver.Listener listener = new Receiver.Listener() {
      private boolean first = true;

      @Override
      public void onMessage(Received message) {
        ReceivedJob job = new ReceivedJob(ConsumerDriver.this, on, message, first);
        first = false;
        driver.fire(machine -> machine.delivered(state, mine, job));
      }

      @Override
      public void onClosed(BrokerException cause) {
        historyGap = cause.isGap() ? cause : historyGap;
        lost(mine, cause);
      }
    };
    Group group = declaration.group;
    boolean broadcast = declaration.subscriber.broadcast();
    boolean gap = broadcast && everOpened;
    if (gap) {
      processor.noteGap();
    }
    if (reported != null) {
      declaration.declare(on);
    }
    boolean behind = declaration.isBehind(on);
    BrokerException missed = historyGap;
    if (behind && missed != null) {
      throw missed;
    }
    receiver = behind
        ? new CatchUp(on, group, processor, opening.window(), listener)
            .start(driver.threads, () -> driver.fire(machine -> machine.lost(state, mine, null)))
        : on.receive(
            broadcast ? new TemporaryQueue(group.channel(), group.patterns()) : group.queue(),
            opening.window(),
            listener);
    everOpened = true;
    trouble = null;
    driver.fire(machine -> machine.opened(state, behind));
    if (reported != null) {
      reported = null;
      LOG.info("Receiving again for {}", this);
    }
    if (gap) {
      LOG.warn("Messages may have been missed by {}", this);
      driver.threads.execute(onGap);
    }
  }

  private void report(@Nullable String cause) {
    // The link reports the loss of a whole connection.
    if (cause != null && !cause.equals(reported) && link.connection() != null) {
      LOG.error("The subscription of {} was ended, and will be opened again: {}", this, cause);
    }
    reported = cause != null ? cause : reported;
  }

  /** Ends the receiver for a fault of this process. */
  void fail(String reason, Throwable cause) {
    lost(generation, BrokerException.unreachable(reason, cause));
  }

  private void lost(int which, BrokerException cause) {
    if (which == generation) {
      trouble = cause;
    }
    driver.fire(machine -> machine.lost(state, which, cause.getMessage()));
  }

  /** Waits until it is receiving, or is held back on purpose. */
  void awaitStart(Deadline deadline) throws BrokerException {
    driver.await(deadline, machine -> !isDown() || (trouble != null && trouble.isRefusal()));
    BrokerException cause = trouble;
    if (isDown()) {
      if (cause != null && cause.isRefusal()) {
        throw cause;
      }
      throw cause != null ? link.unavailable(cause) : link.unavailable();
    }
  }

  /** Waits until a broadcast is receiving, unless something is in the way. */
  void awaitListening(Deadline deadline) {
    if (declaration.subscriber.broadcast()) {
      driver.await(
          deadline, machine -> machine.isReceiving(state) || health().state() != Health.State.UP);
    }
  }

  private boolean isDown() {
    return health().state() == Health.State.DOWN;
  }

  Health.Part health() {
    return driver.ask(machine -> machine.health(state, toString(), link.toString()));
  }

  @Override
  public String toString() {
    return declaration.toString();
  }
}
