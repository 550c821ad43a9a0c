package dev.tidings.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.Delivery;
import dev.tidings.DoNotRetryException;
import dev.tidings.TidingsException;
import dev.tidings.integration.BusAccess;
import dev.tidings.integration.Inbox;
import dev.tidings.jdbc.InboxTable.Claim;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves {@code @Subscriber(inbox = true)}: runs each handler in a transaction that also records
 * the message, so that its database effects happen once. Each bus needs one of its own.
 */
public final class JdbcInbox implements Inbox {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcInbox.class);

  private final Transactions transactions;

  /** Only these are cleaned up, since another service's groups may have a longer memory. */
  private final Set<String> groups = ConcurrentHashMap.newKeySet();

  private final SortedSet<String> handlerRows = new ConcurrentSkipListSet<>();

  private volatile @Nullable InboxTable table;
  private @Nullable ScheduledExecutorService cleaner;

  /** Makes one. It first touches the database when its bus connects. */
  public JdbcInbox(Transactions transactions) {
    this.transactions = transactions;
  }

  @Override
  public synchronized void start(Bus bus) {
    if (cleaner != null) {
      throw new IllegalStateException("This inbox already serves a bus");
    }
    Tables.prepare(transactions, "inbox", "tidings_inbox", "tidings_inbox_horizon");
    Duration memory = BusAccess.of(bus).inboxMemory();
    InboxTable made = new InboxTable(memory);
    table = made;
    cleaner = Executors.newSingleThreadScheduledExecutor(task -> {
      Thread thread = new Thread(task, "tidings-inbox");
      thread.setDaemon(true);
      return thread;
    });
    long seconds = Math.max(1, Math.min(60, memory.toSeconds() / 10));
    var unused =
        cleaner.scheduleWithFixedDelay(() -> cleanUp(made), seconds, seconds, TimeUnit.SECONDS);
  }

  @Override
  public void handleOnce(HandlerCall call, boolean again, Invocation handler) throws Throwable {
    String group = requireNonNull(call.group());
    Delivery message = call.delivery();
    UUID key = Digest.of(call.handler(), requireNonNullElse(message.source(), ""), message.id());
    groups.add(group);
    transactions.<Throwable>run(connection -> {
      Claim claim = requireNonNull(table).claim(connection, group, key, message.time());
      if (claim == Claim.NEW || again) {
        handler.proceed();
      } else if (claim == Claim.TOO_OLD) {
        throw new DoNotRetryException("The message is from " + message.time()
            + ", which is further back than the inbox remembers (inbox.memory), so "
            + call.handler() + " may have applied it already");
      } else {
        LOG.debug("{} has already applied message {}", call.handler(), message.id());
      }
    });
  }

  @Override
  public Set<String> handlers(String group, String channel) {
    Set<String> names = new HashSet<>();
    transact(connection -> names.addAll(
        requireNonNull(table).handlers(connection, InboxTable.handlerPrefix(group, channel))));
    return names;
  }

  @Override
  public void register(String group, String channel, Set<String> handlers) {
    handlers.forEach(name -> handlerRows.add(InboxTable.handlerPrefix(group, channel) + name));
    transact(connection -> requireNonNull(table).see(connection, handlerRows));
  }

  private void transact(Transactions.Work<RuntimeException> work) {
    try {
      Connections.transact(transactions.dataSource(), work);
    } catch (SQLException e) {
      throw new TidingsException("The inbox cannot use its database: " + e.getMessage(), e);
    }
  }

  private void cleanUp(InboxTable memory) {
    try {
      transact(connection -> memory.see(connection, handlerRows));
      for (String group : groups) {
        AtomicBoolean more = new AtomicBoolean(true);
        while (more.get() && !Thread.currentThread().isInterrupted()) {
          Connections.transact(
              transactions.dataSource(), connection -> more.set(memory.forget(connection, group)));
        }
      }
    } catch (SQLException | RuntimeException e) {
      LOG.warn("The inbox could not clean up, and will try again", e);
    }
  }

  @Override
  public synchronized void stop() {
    if (cleaner != null) {
      cleaner.shutdownNow();
      cleaner = null;
    }
  }
}
