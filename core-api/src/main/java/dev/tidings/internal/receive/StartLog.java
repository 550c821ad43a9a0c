package dev.tidings.internal.receive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.receive.machine.ReceiveMachine;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;
import dev.tidings.spi.Message;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records on the broker that a suspect starts, and erases that when it ends. What stays behind is
 * the evidence against a message that kills its process. An entry is a stored format: a hash of the
 * message, the time in seconds and a random number, with hyphens between them.
 */
final class StartLog {
  private static final Logger LOG = LoggerFactory.getLogger(StartLog.class);
  private static final Duration MEMORY = Duration.ofDays(7);

  /** Where no record can be kept, a message that heads its queue this often is the killer. */
  private static final int MOST_UNRECORDED_DELIVERIES = 16;

  /** The entries of one job. */
  static final class Starts {
    private final Set<String> earlier = new HashSet<>();
    private @Nullable String own;
  }

  private final SubscriberDriver driver;
  private final Quarantine quarantine;
  private final Executor serial;
  private @Nullable Connection refusedOn;

  StartLog(SubscriberDriver driver, Quarantine quarantine) {
    this.driver = driver;
    this.quarantine = quarantine;
    this.serial = driver.threads.serial();
  }

  void record(ReceivedJob job, boolean exclusive) {
    Starts starts = job.starts != null ? job.starts : new Starts();
    job.starts = starts;
    serial.execute(() -> driver.guarded(() -> {
      int earlier = add(job, starts);
      if (earlier < ReceiveMachine.MOST_STARTS && (exclusive || earlier > 0)) {
        // A crash during the wait is no evidence.
        eraseOwn(job, starts);
        quarantine.enter(driver);
        add(job, starts);
      }
      driver.fire(machine -> machine.recorded(job, earlier));
    }));
  }

  /** Adds an entry, and returns how many the message had already. */
  private int add(ReceivedJob job, Starts starts) {
    if (!job.connection.equals(refusedOn)) {
      try {
        String hash = hash(job.received.message());
        long now = Instant.now().getEpochSecond();
        starts.own = hash + "-" + now + "-" + ThreadLocalRandom.current().nextInt(1_000_000);
        Set<String> all = update(job, Set.of(starts.own), Set.of());
        starts.earlier.clear();
        all.stream().filter(entry -> entry.startsWith(hash)).forEach(starts.earlier::add);
        starts.earlier.remove(starts.own);
        erase(job, all.stream().filter(entry -> isStale(entry, now)).collect(Collectors.toSet()));
        return starts.earlier.size();
      } catch (BrokerException | IOException e) {
        failed(job, BrokerException.of(e));
      }
    }
    return job.connection.equals(refusedOn)
            && job.first
            && job.received.deliveries() >= MOST_UNRECORDED_DELIVERIES
        ? ReceiveMachine.MOST_STARTS
        : 0;
  }

  private static boolean isStale(String entry, long now) {
    return !entry.matches("\\w+-\\d{1,12}-\\d+")
        || Long.parseLong(entry.split("-", -1)[1]) < now - MEMORY.toSeconds();
  }

  private static String hash(Message message) throws IOException {
    var text = new TreeMap<>(message.headers());
    text.values().removeIf(value -> !(value instanceof String));
    try (var body = new CheckedInputStream(message.body().open(), new CRC32())) {
      String all = body.transferTo(OutputStream.nullOutputStream()) + " "
          + body.getChecksum().getValue() + " " + text;
      return UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString().replace("-", "");
    }
  }

  void end(ReceivedJob job, boolean harmless) {
    Starts starts = job.starts;
    serial.execute(() -> {
      if (starts != null && harmless) {
        eraseOwn(job, starts);
      } else if (starts != null && starts.own != null) {
        starts.earlier.add(starts.own);
      }
      quarantine.leave(driver);
      driver.fire(ReceiveMachine::erased);
    });
  }

  /** Erases what is left of a job that is done. */
  void forget(ReceivedJob job) {
    Starts starts = job.starts;
    if (starts != null) {
      serial.execute(() -> erase(job, starts.earlier));
    }
  }

  private void eraseOwn(ReceivedJob job, Starts starts) {
    erase(job, starts.own == null ? Set.of() : Set.of(starts.own));
    starts.own = null;
  }

  private void erase(ReceivedJob job, Set<String> entries) {
    try {
      if (!entries.isEmpty() && !job.connection.equals(refusedOn)) {
        update(job, Set.of(), entries);
      }
    } catch (BrokerException e) {
      failed(job, e);
    }
  }

  private static Set<String> update(ReceivedJob job, Set<String> add, Set<String> remove)
      throws BrokerException {
    Group group = job.owner.declaration.group;
    return job.connection.record(group, Group.STARTS, add, remove).orElse(Set.of());
  }

  private void failed(ReceivedJob job, BrokerException cause) {
    if (cause.isRefusal()) {
      refusedOn = job.connection;
      LOG.warn(
          "The starts of suspect messages cannot be recorded for {}, so only its delivery count can"
              + " show a message that kills the process: {}",
          job.owner,
          cause.getMessage());
    }
  }

  /**
   * Waits for what is still to be erased, which would otherwise count against a healthy message.
   */
  void flush(Deadline deadline) {
    CompletableFuture.runAsync(() -> {}, serial)
        .completeOnTimeout(null, deadline.nanosLeft(), TimeUnit.NANOSECONDS)
        .join();
  }
}
