package dev.tidings.conformance.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.rig.Janitor;
import dev.tidings.tck.rig.Ports;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A real broker in a process of its own, on loopback, with temporary data. {@link BrokerKind}
 * starts one.
 */
public abstract sealed class TestBroker implements AutoCloseable
    permits ArtemisBroker, RabbitBroker {
  final Options options;
  final Map<Listener, Integer> ports = new EnumMap<>(Listener.class);
  private final BrokerKind kind;
  final Site site;
  private final List<ChildProcess> runs = new ArrayList<>();

  TestBroker(BrokerKind kind, Options options, Site site) {
    this.kind = kind;
    this.options = options;
    this.site = site;
    for (Listener listener : Listener.values()) {
      if (listener == Listener.PLAIN || options.tls()) {
        ports.put(listener, Ports.free());
      }
    }
  }

  abstract ChildProcess newProcess();

  abstract void awaitReady();

  abstract Path data();

  /** Writes a URL from {@code host:port} pairs, and {@code user:password@} or nothing. */
  abstract String url(boolean tls, String credentials, List<String> hosts);

  /**
   * Blocks all publishers until {@link #unblock} or a restart: on RabbitMQ by a memory alarm, on
   * Artemis as if every address were full. An Artemis producer first spends the credit that it
   * holds, 64 KiB by default.
   */
  public abstract void block();

  /**
   * Until {@link #unblock}, has an Artemis address block its producers whenever it holds 256 KiB.
   * RabbitMQ has no such limit, and gets a memory alarm.
   */
  public abstract void fill(String address);

  /** Lets publishers go on. */
  public abstract void unblock();

  /**
   * Sets a RabbitMQ policy with a single limit, such as {@code max-length}.
   *
   * @param queue the queues that it covers, where {@code *} stands for any text
   */
  public void setPolicy(String queue, String limit, int value) {
    setPolicy(queue, Map.of(limit, value));
  }

  /** Sets one with several limits. */
  public void setPolicy(String queue, Map<String, Integer> limits) {
    throw new UnsupportedOperationException(kind + " has no policies");
  }

  /** Returns which broker this is. */
  public BrokerKind kind() {
    return kind;
  }

  /** Returns the plain port. */
  public int port() {
    return port(Listener.PLAIN);
  }

  /** Returns a listener's port. */
  public int port(Listener listener) {
    Integer port = ports.get(listener);
    if (port == null) {
      throw new IllegalStateException(listener + " needs a broker started with Options.withTls()");
    }
    return port;
  }

  /** Returns the plain URL with all rights: that of {@link User#ADMIN} if the broker has users. */
  public String url() {
    return urlThrough(port());
  }

  /** Returns the plain URL with a user's credentials. */
  public String url(User user) {
    return url(Listener.PLAIN, user);
  }

  /**
   * Returns a listener's URL with a user's credentials, or with none. It names no key store or
   * trust store.
   */
  public String url(Listener listener, @Nullable User user) {
    return url(listener != Listener.PLAIN, credentials(user), hosts(port(listener)));
  }

  /**
   * Returns {@link #url()} with other loopback ports in the broker's place, such as a
   * {@link FaultProxy}'s.
   */
  public String urlThrough(int... ports) {
    return url(false, credentials(options.users() ? User.ADMIN : null), hosts(ports));
  }

  /** Starts a proxy in front of the plain port. */
  public FaultProxy proxy() {
    return FaultProxy.to(port(), this::urlThrough);
  }

  private static List<String> hosts(int... ports) {
    return Arrays.stream(ports).mapToObj(port -> Ports.HOST + ":" + port).toList();
  }

  private static String credentials(@Nullable User user) {
    return user == null
        ? ""
        : user.login() + ":" + URLEncoder.encode(user.password(), UTF_8).replace("+", "%20") + "@";
  }

  /** Starts the stopped broker again, with the same ports and data, and waits until it is ready. */
  public void start() {
    launch();
    awaitReady();
  }

  synchronized void launch() {
    requireStopped();
    runs.add(newProcess());
  }

  /** Shuts the broker down cleanly, and waits until it is gone. */
  public void stop() {
    process().terminate();
    process().awaitExit();
  }

  /** Ends the broker with {@code kill -9}, and waits until it is gone. */
  public void kill() {
    process().kill();
  }

  /** Deletes the stopped broker's data, so that it comes back empty. */
  public void wipe() {
    requireStopped();
    Janitor.delete(data());
  }

  /** Tells whether the broker's process runs. */
  public synchronized boolean isRunning() {
    return !runs.isEmpty() && process().isAlive();
  }

  /** Returns the id of the broker's latest process. */
  public long pid() {
    return process().pid();
  }

  /** Returns all that the broker has logged, over all its runs. */
  public synchronized String log() {
    return runs.stream().map(ChildProcess::output).collect(Collectors.joining("\n"));
  }

  /** Kills the broker. Its data goes too, once no node of its cluster is left. */
  @Override
  public void close() {
    if (isRunning()) {
      kill();
    }
    site.leave(this);
  }

  @Override
  public String toString() {
    return kind + " on port " + port();
  }

  synchronized ChildProcess process() {
    return runs.get(runs.size() - 1);
  }

  private void requireStopped() {
    if (isRunning()) {
      throw new IllegalStateException(this + " is still running");
    }
  }
}
