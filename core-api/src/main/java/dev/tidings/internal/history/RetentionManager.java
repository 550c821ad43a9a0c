package dev.tidings.internal.history;

import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.settings.Durations;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Connection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Declares the histories that a bus's settings ask for, before it uses their channels, and trims
 * them as it runs.
 */
public final class RetentionManager {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionManager.class);
  private static final Duration SHORTEST_ROUND = Duration.ofSeconds(1);
  private static final Duration LONGEST_ROUND = Duration.ofMinutes(5);

  private final Settings settings;
  private final Links links;
  private final Threads threads;
  private final Map<String, Kept> kept = new ConcurrentHashMap<>();

  /** Makes one. */
  public RetentionManager(Settings settings, Links links, Threads threads) {
    this.settings = settings;
    this.links = links;
    this.threads = threads;
  }

  /**
   * Declares a channel's history, if the settings ask for one on this broker. Cheap once it is done
   * for a connection.
   */
  public void declare(Link link, Connection connection, Channel channel) throws BrokerException {
    Optional<Duration> wanted = settings.find(Setting.CHANNEL_HISTORY, channel.name());
    if (wanted.isPresent() && link.equals(links.publishing(channel.name()))) {
      kept.computeIfAbsent(channel.name(), name -> new Kept(link, channel, wanted.get()))
          .declare(connection);
    }
  }

  private final class Kept {
    private final Link link;
    private final Channel channel;
    private final Duration wanted;
    private @Nullable Connection declaredOn;
    private volatile Duration retention;

    Kept(Link link, Channel channel, Duration wanted) {
      this.link = link;
      this.channel = channel;
      this.wanted = wanted;
      this.retention = wanted;
    }

    synchronized void declare(Connection connection) throws BrokerException {
      if (connection.equals(declaredOn)) {
        return;
      }
      HistoryLog log = HistoryLog.of(connection, channel);
      if (!log.exists() && !channel.declare()) {
        throw BrokerException.refused(
            "channel " + channel.name()
                + " keeps no history yet, and declaring is switched off. An operator starts it with: tidings channels "
                + channel.name() + " --history " + Durations.format(wanted),
            null);
      }
      learn(channel.declare() ? (log.exists() ? log : log.append(wanted)).apply() : log);
      if (declaredOn == null) {
        threads.after(SHORTEST_ROUND, this::trim);
      }
      declaredOn = connection;
    }

    private void learn(HistoryLog log) {
      if (log.exists() && !log.retention().equals(retention)) {
        retention = log.retention();
        if (!retention.equals(wanted)) {
          LOG.warn(
              "Channel {} keeps its history for {}, not for the {} in this service's settings. To change it, run: tidings channels {} --history {}",
              channel.name(),
              Durations.format(retention),
              Durations.format(wanted),
              channel.name(),
              Durations.format(wanted));
        }
      }
    }

    /** Goes by the channel's own record, read just now, and never by this service's setting. */
    private void trim() {
      Connection connection = link.connection();
      try {
        if (connection != null) {
          // Applied first, in case whoever changed the record did not get that far.
          HistoryLog read = HistoryLog.of(connection, channel);
          HistoryLog log = channel.declare() ? read.apply() : read;
          learn(log);
          log.trim();
        }
      } catch (BrokerException e) {
        if (e.isRefusal()) {
          LOG.warn("Cannot trim the history of channel {}: {}", channel.name(), e.getMessage());
        }
      } finally {
        threads.after(
            Collections.max(List.of(
                SHORTEST_ROUND, Collections.min(List.of(LONGEST_ROUND, retention.dividedBy(10))))),
            this::trim);
      }
    }
  }
}
