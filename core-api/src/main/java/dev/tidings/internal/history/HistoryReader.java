package dev.tidings.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.TidingsException;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.EnvelopeReader;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Received;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one channel's history, from each of its brokers in turn. */
final class HistoryReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HistoryReader.class);
  private static final int PAGE = 1000;

  private record Part(Link link, Cursor cursor) {}

  final String channel;

  private final EnvelopeReader reader;
  private final Deque<Part> parts = new ArrayDeque<>();
  private final Deque<Received> page = new ArrayDeque<>();
  private Instant completeFrom = Instant.MAX;
  private @Nullable Envelope head;
  private @Nullable Envelope last;
  private Instant headTime = Instant.MIN;

  HistoryReader(String channel, Settings settings, Contracts contracts) {
    this.channel = channel;
    this.reader = new EnvelopeReader(channel, contracts, settings);
  }

  /** Fixes where the reading ends. */
  void open(Settings settings, Links links, @Nullable Instant from) {
    Channel place = settings.channel(channel);
    List<Link> brokers = Stream.concat(
            links.consuming(channel).stream(), Stream.of(links.publishing(channel)))
        .distinct()
        .toList();
    for (Link link : brokers) {
      link.ask(this, connection -> {
        HistoryLog log = HistoryLog.of(connection, place);
        if (log.exists()) {
          parts.add(new Part(link, log.read(from)));
          completeFrom = Collections.min(List.of(completeFrom, log.completeFrom()));
        } else if (brokers.size() > 1) {
          LOG.warn(
              "Broker {} keeps no history of channel {}, so the replay lacks what was published there",
              link,
              channel);
        }
        return log;
      });
    }
    if (parts.isEmpty()) {
      throw new TidingsException("Cannot replay: " + HistoryLog.none(channel));
    }
  }

  Instant completeFrom() {
    return completeFrom;
  }

  /** Gives the next message without taking it, or null at the end. */
  @Nullable
  Envelope peek() {
    while (head == null && !parts.isEmpty()) {
      Received next = page.poll();
      if (next != null) {
        head = reader.read(next.message());
        headTime = requireNonNullElse(head.time(), headTime);
      } else {
        turnPage(parts.getFirst());
      }
    }
    return head;
  }

  /** Gives the time of the next message, or of the last one that had any. */
  Instant time() {
    return headTime;
  }

  Envelope take() {
    Envelope taken = requireNonNull(peek());
    head = null;
    last = taken;
    return taken;
  }

  private void turnPage(Part part) {
    try {
      page.addAll(part.cursor().next(PAGE));
    } catch (BrokerException e) {
      String where =
          last == null ? "at its start" : "after message " + last.id() + " of " + last.time();
      throw part.link().failure(e.isGap() ? this + " has a gap " + where : this, e);
    }
    if (page.isEmpty()) {
      parts.removeFirst().cursor().close();
    }
  }

  @Override
  public void close() {
    parts.forEach(part -> part.cursor().close());
  }

  @Override
  public String toString() {
    return "The history of channel " + channel;
  }
}
