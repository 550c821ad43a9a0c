package dev.tidings.embedded;

import dev.tidings.TidingsException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.postoffice.QueueBinding;
import org.apache.activemq.artemis.core.remoting.impl.invm.InVMAcceptorFactory;
import org.apache.activemq.artemis.core.remoting.impl.invm.InVMConnector;
import org.apache.activemq.artemis.core.remoting.impl.invm.InVMConnectorFactory;
import org.apache.activemq.artemis.core.remoting.impl.invm.InVMRegistry;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyAcceptorFactory;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.Queue;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.utils.FileUtil;
import org.jspecify.annotations.Nullable;

/** An Artemis in this process. It has no security, so it listens on loopback alone, if at all. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String DEAD_LETTERS = "DLQ";
  private static final String EXPIRED = "ExpiryQueue";

  /** Starts away from 0, which an application's own in-VM broker is likely to use. */
  private static final AtomicInteger IDS = new AtomicInteger(7000);

  /** The running brokers that {@link #inMemory()} started, by what follows the scheme in a URL. */
  private static final Map<String, EmbeddedBroker> IN_MEMORY = new ConcurrentHashMap<>();

  private enum Storage {
    KEPT,
    TEMPORARY,
    MEMORY
  }

  /**
   * A queue at one moment.
   *
   * @param name its name
   * @param added how many messages it has ever been given
   * @param unsettled how many of them are waiting, held for later or being handled
   * @param consumers how many consumers it has
   */
  public record QueueState(String name, long added, long unsettled, int consumers) {}

  private final int id = IDS.incrementAndGet();
  private final Map<String, Object> inVm = Map.of("serverId", id);
  private final Path folder;
  private final Storage storage;
  private final int port;
  private final FileChannel lock;
  private final ActiveMQServer server;

  private EmbeddedBroker(Path folder, Storage storage, int port) throws IOException {
    this.folder = folder;
    this.storage = storage;
    this.port = port;
    this.lock = lock(folder);
    this.server = ActiveMQServers.newActiveMQServer(configuration());
    AtomicReference<Exception> failure = new AtomicReference<>();
    server.registerActivationFailureListener(failure::set);
    try {
      synchronized (IDS) {
        server.start();
      }
    } catch (Exception e) {
      failure.set(e);
    }
    Exception cause = failure.get();
    if (cause != null || !server.isActive()) {
      close();
      throw new IOException("the broker did not start in " + folder + ": " + cause, cause);
    }
  }

  /**
   * Starts a broker that other processes can reach.
   *
   * @param data the folder that keeps its messages; created if need be
   * @param port the loopback port, or 0 for a free one
   * @throws IOException if the port or the folder is in use, or the folder cannot be written
   */
  public static EmbeddedBroker start(Path data, int port) throws IOException {
    int free;
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      free = probe.getLocalPort();
    } catch (java.net.BindException e) {
      throw new IOException("port " + port + " cannot be used: " + e.getMessage(), e);
    }
    return new EmbeddedBroker(data, Storage.KEPT, free);
  }

  /** Starts one for this process alone; without a folder, in one that ends with it. */
  static EmbeddedBroker inProcess(@Nullable Path data) throws IOException {
    return data != null
        ? new EmbeddedBroker(data, Storage.KEPT, -1)
        : new EmbeddedBroker(Files.createTempDirectory("tidings-broker"), Storage.TEMPORARY, -1);
  }

  /**
   * Starts a broker for a test: it holds its messages in memory, and only the buses of this process
   * that are given its {@link #url()} reach it.
   */
  public static EmbeddedBroker inMemory() throws IOException {
    EmbeddedBroker broker =
        new EmbeddedBroker(Files.createTempDirectory("tidings-broker"), Storage.MEMORY, -1);
    IN_MEMORY.put("#" + broker.id, broker);
    return broker;
  }

  static @Nullable EmbeddedBroker inMemoryAt(String path) {
    return IN_MEMORY.get(path);
  }

  /** Gives the value for {@code tidings.broker.url}. */
  public String url() {
    return port > 0 ? "tcp://" + LOOPBACK + ":" + port : "embedded:#" + id;
  }

  /** Gives the state of every queue. */
  public List<QueueState> queues() {
    // A message is confirmed before its queue's own thread has counted it, so ask on that thread.
    return allQueues()
        .map(queue -> CompletableFuture.supplyAsync(() -> state(queue), queue.getExecutor()))
        .map(CompletableFuture::join)
        .toList();
  }

  /** Uses running totals, which miss no message that is passing from one state to another. */
  private static QueueState state(Queue queue) {
    long ended =
        queue.getMessagesAcknowledged() + queue.getMessagesKilled() + queue.getMessagesExpired();
    long added = queue.getMessagesAdded();
    return new QueueState(
        queue.getName().toString(), added, added - ended, queue.getConsumerCount());
  }

  /** Deletes every message that is not being handled, dead letters and history included. */
  public void purge() {
    for (Queue queue : allQueues().toList()) {
      try {
        queue.deleteAllReferences();
      } catch (Exception e) {
        throw new TidingsException("The queue " + queue.getName() + " could not be emptied", e);
      }
    }
  }

  private Stream<Queue> allQueues() {
    return server
        .getPostOffice()
        .getAllBindings()
        .filter(QueueBinding.class::isInstance)
        .map(binding -> ((QueueBinding) binding).getQueue());
  }

  TransportConfiguration connector() {
    return new TransportConfiguration(InVMConnectorFactory.class.getName(), new HashMap<>(inVm));
  }

  /** Artemis would wait for ever for a folder that another broker holds. */
  private static FileChannel lock(Path folder) throws IOException {
    FileChannel file;
    try {
      file = FileChannel.open(
          Files.createDirectories(folder).resolve("tidings.lock"),
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new IOException(folder + " is not a folder that can be written: " + e, e);
    }
    try {
      if (file.tryLock() != null) {
        return file;
      }
    } catch (OverlappingFileLockException e) {
      // Held by this process.
    }
    file.close();
    throw new IOException(folder
        + " is in use by another broker. To share one between processes, run: tidings broker");
  }

  private Configuration configuration() {
    ConfigurationImpl configuration = new ConfigurationImpl();
    configuration.setBrokerInstance(folder.toAbsolutePath().toFile());
    configuration
        .setSecurityEnabled(false)
        .setJMXManagementEnabled(false)
        .setJournalType(JournalType.NIO)
        .setJournalFileSize(4 << 20)
        .setPersistenceEnabled(storage != Storage.MEMORY)
        .setJournalDatasync(storage == Storage.KEPT)
        // The default of 3 ms would hold a blocking publisher to 300 messages a second.
        .setJournalBufferTimeout_NIO(100_000)
        .setPageSyncTimeout(100_000)
        .setGlobalMaxSize(Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8))
        // A developer's disk is often fuller than the 90% at which the broker would block.
        .setMaxDiskUsage(-1)
        .addAddressSetting(
            "#",
            new AddressSettings()
                .setDeadLetterAddress(SimpleString.of(DEAD_LETTERS))
                .setExpiryAddress(SimpleString.of(EXPIRED))
                .setAddressFullMessagePolicy(AddressFullMessagePolicy.PAGE)
                .setAutoDeleteQueues(false)
                .setAutoDeleteAddresses(false))
        .addQueueConfiguration(
            QueueConfiguration.of(DEAD_LETTERS).setRoutingType(RoutingType.ANYCAST))
        .addQueueConfiguration(QueueConfiguration.of(EXPIRED).setRoutingType(RoutingType.ANYCAST))
        .addAcceptorConfiguration(
            new TransportConfiguration(InVMAcceptorFactory.class.getName(), new HashMap<>(inVm)));
    if (port > 0) {
      configuration.addAcceptorConfiguration(new TransportConfiguration(
          NettyAcceptorFactory.class.getName(),
          new HashMap<>(Map.of("host", LOOPBACK, "port", port))));
    }
    return configuration;
  }

  /** Stops the broker. Its messages stay in its folder. */
  @Override
  public void close() {
    IN_MEMORY.remove("#" + id);
    try (lock) {
      server.stop();
      // These threads are no daemons, and would keep the JVM alive for a minute more.
      synchronized (IDS) {
        if (InVMRegistry.instance.size() == 0) {
          InVMConnector.resetThreadPool();
        }
      }
    } catch (Exception e) {
      throw new TidingsException("The embedded broker did not stop cleanly", e);
    } finally {
      if (storage != Storage.KEPT) {
        FileUtil.deleteDirectory(folder.toFile());
      }
    }
  }
}
