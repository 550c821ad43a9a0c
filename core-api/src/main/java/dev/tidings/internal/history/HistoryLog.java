package dev.tidings.internal.history;

import dev.tidings.spi.Archive;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.HistorySupport;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A channel's history on one connection, with its record as it was just read.
 *
 * @param archive where the history is
 * @param revisions the record; empty if there is no history
 */
public record HistoryLog(Archive archive, List<Archive.Revision> revisions) {
  /**
   * A message is stored after its own time, unless its publisher's clock is ahead. This is how far
   * ahead it may be.
   */
  private static final Duration CLOCK_SLACK = Duration.ofHours(1);

  /** Reads a channel's record. */
  public static HistoryLog of(Connection connection, Channel channel) throws BrokerException {
    if (!(connection instanceof HistorySupport broker)) {
      throw BrokerException.refused("this kind of broker cannot keep a history", null);
    }
    return of(broker.archive(channel));
  }

  private static HistoryLog of(Archive archive) throws BrokerException {
    return new HistoryLog(archive, archive.revisions());
  }

  /** Whether the channel keeps a history. */
  public boolean exists() {
    return !revisions.isEmpty();
  }

  /** Says that a channel has no history, and how to give it one. */
  public static String none(String channel) {
    return "channel " + channel + " keeps no history; set tidings.channels." + channel
        + ".history, or run: tidings channels " + channel + " --history 7d";
  }

  Duration retention() {
    return revisions.get(revisions.size() - 1).retention();
  }

  /**
   * Gives the time since which nothing can have been trimmed, under this retention or an earlier,
   * shorter one.
   */
  Instant completeFrom() {
    Instant from = revisions.get(0).time();
    for (int i = 0; i < revisions.size(); i++) {
      Instant end = i + 1 < revisions.size() ? revisions.get(i + 1).time() : Instant.MAX;
      // On RabbitMQ what a revision kept goes on ageing out by that revision.
      Instant aged =
          Collections.min(List.of(end, Instant.now().minus(revisions.get(i).retention())));
      from = Collections.max(List.of(from, aged));
    }
    return from;
  }

  /** Tries to add a revision, and gives the record as it then is. */
  HistoryLog append(Duration retention) throws BrokerException {
    archive.append(new Archive.Revision(
        revisions.size() + 1, retention, Instant.now().truncatedTo(ChronoUnit.MILLIS)));
    return of(archive);
  }

  /** Brings the broker in line with the record, and again if the record changed meanwhile. */
  HistoryLog apply() throws BrokerException {
    if (!exists()) {
      return this;
    }
    archive.apply(revisions);
    HistoryLog now = of(archive);
    return now.revisions.equals(revisions) ? this : now.apply();
  }

  void trim() throws BrokerException {
    if (exists()) {
      archive.trim(revisions, Instant.now().minus(retention()));
    }
  }

  /** Reads at least the messages whose own time is this or later; with null, all. */
  public Cursor read(@Nullable Instant from) throws BrokerException {
    return archive.read(
        revisions,
        from == null || from.isBefore(Instant.EPOCH.plus(CLOCK_SLACK))
            ? Instant.EPOCH
            : from.minus(CLOCK_SLACK));
  }
}
