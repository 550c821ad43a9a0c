package dev.tidings.internal.history;

import dev.tidings.contracts.Contracts;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.wire.Envelope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the histories of several channels as one, merged by time. */
public final class Playback implements AutoCloseable {
  /**
   * A message from history.
   *
   * @param channel the channel that kept it
   * @param message the message
   */
  public record Item(String channel, Envelope message) {}

  private final List<HistoryReader> readers = new ArrayList<>();

  /** Opens the histories, from about a time; with null, from their start. */
  public Playback(
      Set<String> channels,
      @Nullable Instant from,
      Settings settings,
      Contracts contracts,
      Links links) {
    try {
      for (String channel : channels) {
        HistoryReader reader = new HistoryReader(channel, settings, contracts);
        readers.add(reader);
        reader.open(settings, links, from);
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Gives the time since which none of them lacks anything. */
  public Instant completeFrom() {
    return readers.stream()
        .map(HistoryReader::completeFrom)
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** Gives the next message, or null at the end. */
  public @Nullable Item next() {
    HistoryReader earliest = null;
    for (HistoryReader reader : readers) {
      if (reader.peek() != null && (earliest == null || reader.time().isBefore(earliest.time()))) {
        earliest = reader;
      }
    }
    return earliest == null ? null : new Item(earliest.channel, earliest.take());
  }

  @Override
  public void close() {
    readers.forEach(HistoryReader::close);
  }
}
