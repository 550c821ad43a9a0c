package dev.tidings.internal.link;

import dev.tidings.BrokerUnavailableException;
import dev.tidings.Health;
import dev.tidings.TidingsException;
import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Endpoint;
import dev.tidings.spi.Group;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One broker, reconnected for as long as the bus lives.
 *
 * <p>A single thread makes every attempt: connect, declare this bus's groups, offer the connection,
 * wait until it is lost, close it. Each attempt has its own signal of loss, so late news of an old
 * connection cannot end a new one.
 */
public final class Link {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);

  /**
   * A connection that lasted this long was a success, and the next outage starts with short waits.
   */
  private static final Duration STABLE = Duration.ofMillis(500);

  /** A broker does not say when an operator deletes a binding. */
  private static final Duration REFRESH = Duration.ofMinutes(1);

  private final String name;
  private final Endpoint endpoint;
  private final Broker broker;
  private final Duration patience;
  private final Set<Declaration> declarations = new CopyOnWriteArraySet<>();
  private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
  private final Thread thread = Threads.named("tidings-link").newThread(this::run);

  private volatile @Nullable Connection connection;
  private volatile BrokerException trouble = BrokerException.unreachable("no answer yet", null);
  private volatile boolean closed;

  /** Work to do with a connection. */
  public interface Call<T> {
    /** Does it. */
    T with(Connection connection) throws BrokerException;
  }

  /** Something to declare on every connection. */
  public interface Declaration {
    /** Declares it. */
    void declare(Connection connection) throws BrokerException;
  }

  Link(String name, Endpoint endpoint, Broker broker, Duration patience) {
    this.patience = patience;
    this.name = name;
    this.endpoint = endpoint;
    this.broker = broker;
  }

  void start() {
    thread.start();
  }

  /** Returns what OpenTelemetry calls this kind of broker. */
  public String system() {
    return broker.system();
  }

  /** Gives the prefix of CloudEvents headers on this broker. */
  public String attributePrefix() {
    return broker.attributePrefix();
  }

  /** Gives the connection, or null while there is none. */
  public @Nullable Connection connection() {
    return connection;
  }

  /** Has a quick action run each time the connection comes or goes. */
  public void watch(Runnable watcher) {
    watchers.add(watcher);
  }

  /** Undoes {@link #watch}. */
  public void unwatch(Runnable watcher) {
    watchers.remove(watcher);
  }

  /** Has something declared on each new connection before anything is sent on it. */
  public void keepDeclared(Declaration declaration) {
    declarations.add(declaration);
  }

  /** Undoes {@link #keepDeclared}. */
  public void stopDeclaring(Declaration declaration) {
    declarations.remove(declaration);
  }

  /**
   * Does work that can safely be repeated, trying again until the deadline while the broker is
   * away.
   *
   * @throws BrokerException if the broker refuses the work
   * @throws BrokerUnavailableException at the deadline, or at once if the broker refuses the
   *     connection
   */
  public <T> T call(Deadline deadline, Call<T> call) throws BrokerException {
    Backoff backoff = new Backoff();
    while (true) {
      Connection used = await(deadline);
      try {
        return call.with(used);
      } catch (BrokerException e) {
        if (e.isRefusal()) {
          throw e;
        }
        if (deadline.passed() || Thread.currentThread().isInterrupted()) {
          throw unavailable(e);
        }
        pause(backoff.next());
      }
    }
  }

  /**
   * Like {@link #call}, for up to {@code connect.timeout}, with a refusal in the words that users
   * see.
   */
  public <T> T ask(Object subject, Call<T> call) {
    try {
      return call(Deadline.in(patience), call);
    } catch (BrokerException e) {
      throw failure(subject, e);
    }
  }

  /** Puts a refusal or an outage in the words that users see. */
  public TidingsException failure(Object subject, BrokerException cause) {
    return cause.isRefusal()
        ? new TidingsException(subject + ": " + cause.getMessage(), cause)
        : unavailable(cause);
  }

  /** Gives what an operator must create for a group on this broker. */
  public String definitions(Group group) {
    return broker.definitions(group);
  }

  synchronized Connection await(Deadline deadline) {
    deadline.await(this, () -> connection != null || closed || trouble.isRefusal());
    Connection ready = connection;
    if (ready == null) {
      throw unavailable();
    }
    return ready;
  }

  /** Says why there is no connection. */
  public BrokerUnavailableException unavailable() {
    return unavailable(trouble);
  }

  /** Puts a fault in the words that users see. */
  public BrokerUnavailableException unavailable(BrokerException cause) {
    String verdict = cause.isRefusal() ? " refused the connection: " : " is out of reach: ";
    return new BrokerUnavailableException(
        "The broker at " + endpoint + verdict + cause.getMessage(), cause);
  }

  Health.Part health(@Nullable String stall) {
    if (connection == null) {
      return new Health.Part(name, Health.State.DOWN, endpoint + ": " + trouble.getMessage());
    }
    return stall == null
        ? new Health.Part(name, Health.State.UP, endpoint.toString())
        : new Health.Part(name, Health.State.STALLED, endpoint + ": " + stall);
  }

  private void run() {
    Backoff backoff = new Backoff();
    List<Endpoint.Host> hosts = endpoint.hosts();
    for (int host = 0, failures = 0; !closed; host = (host + 1) % hosts.size()) {
      try {
        if (serve(hosts.get(host))) {
          backoff.reset();
          failures = 0;
        }
      } catch (OutOfMemoryError e) {
        // It struck while a failure was being reported. Without this thread nothing would
        // reconnect.
        connection = null;
      }
      // Every host gets its turn before the waits grow.
      if (++failures % hosts.size() == 0) {
        pause(backoff.next());
      }
    }
  }

  /** Runs one connection from start to end, and says whether it lasted. */
  private boolean serve(Endpoint.Host host) {
    CompletableFuture<BrokerException> lost = new CompletableFuture<>();
    try (Connection opened = broker.connect(host, cause -> {
      lost.complete(cause);
      wake();
    })) {
      declareAll(opened);
      Deadline stable = Deadline.in(STABLE);
      LOG.info(
          "Connected to {}{}", endpoint, endpoint.hosts().size() > 1 ? " through " + host : "");
      change(opened, trouble);
      while (!awaitEnd(lost)) {
        refresh(opened);
      }
      change(null, lost.getNow(BrokerException.unreachable("the bus is closed", null)));
      return stable.passed();
    } catch (BrokerException | RuntimeException | Error e) {
      change(null, BrokerException.of(e));
    }
    return false;
  }

  private synchronized boolean awaitEnd(CompletableFuture<?> lost) {
    return Deadline.in(REFRESH).await(this, () -> closed || lost.isDone());
  }

  private void refresh(Connection opened) {
    try {
      declareAll(opened);
    } catch (BrokerException e) {
      LOG.debug("Declaring again failed, and is left for the next round", e);
    }
  }

  private void declareAll(Connection opened) throws BrokerException {
    for (Declaration declaration : declarations) {
      try {
        declaration.declare(opened);
      } catch (BrokerException e) {
        if (!e.isRefusal()) {
          throw e;
        }
        // Its subscription keeps trying, and shows as down. The other groups need not wait for it.
        LOG.error("Cannot declare {}: {}", declaration, e.getMessage());
      }
    }
  }

  private void change(@Nullable Connection now, BrokerException cause) {
    boolean news = connection != null || !cause.getMessage().equals(trouble.getMessage());
    if (now == null && news && !closed) {
      LOG.warn("No connection to {}: {}", endpoint, cause.getMessage());
    }
    trouble = now == null ? cause : BrokerException.unreachable("the connection was lost", null);
    connection = now;
    wake();
    watchers.forEach(Runnable::run);
  }

  private synchronized void wake() {
    notifyAll();
  }

  private synchronized void pause(Duration time) {
    Deadline.in(time).await(this, () -> closed);
  }

  void close() {
    boolean connected = connection != null;
    closed = true;
    wake();
    try {
      // An attempt that is stuck connecting closes what it gets, whenever that is.
      thread.join(connected ? 5000 : 200);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    broker.close();
  }

  @Override
  public String toString() {
    return name;
  }
}
