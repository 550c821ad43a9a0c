package dev.tidings.internal.replay;

import dev.tidings.Replay;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.handler.Upcasters;
import dev.tidings.internal.history.Playback;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.publish.Publishing;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.wire.Envelope;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the {@link Replay}s of a bus.
 *
 * @param settings its settings
 * @param contracts its contracts
 * @param links its brokers
 * @param extensions its extensions
 * @param upcasters its upcasters
 * @param publishing what it sends by
 */
public record Replayer(
    Settings settings,
    Contracts contracts,
    Links links,
    Extensions extensions,
    Upcasters upcasters,
    Publishing publishing) {
  private static final Logger LOG = LoggerFactory.getLogger(Replayer.class);
  private static final int REPORT_EVERY = 1000;

  /** Selects all that these patterns match. */
  public Replay select(String... patterns) {
    List<String> resolved = Mistakes.require(
        "Replay", () -> Stream.of(patterns).map(settings.placeholders()::topic).toList());
    return new Selection(
        this, new Criteria(resolved, null, null, Set.of(), ""), false, progress -> {});
  }

  Replay.Progress play(
      Criteria criteria,
      Set<String> channels,
      Predicate<Envelope> selected,
      Sink sink,
      Consumer<Replay.Progress> listener) {
    try (Playback playback = new Playback(channels, criteria.from(), settings, contracts, links)) {
      Instant start = playback.completeFrom();
      Instant incomplete =
          criteria.from() != null && criteria.from().isBefore(start) ? start : null;
      if (incomplete != null) {
        LOG.warn(
            "The replay starts at {}, but the history is only complete from {}",
            criteria.from(),
            incomplete);
      }
      long read = 0;
      long replayed = 0;
      long unreadable = 0;
      Instant reached = null;
      for (Playback.Item item = playback.next(); item != null; item = playback.next()) {
        if (read % REPORT_EVERY == 0) {
          listener.accept(new Replay.Progress(read, replayed, unreadable, reached, incomplete));
        }
        Sink.Result result = selected.test(item.message())
            ? sink.accept(item.channel(), item.message())
            : Sink.Result.PASSED_OVER;
        read++;
        replayed += result == Sink.Result.REPLAYED ? 1 : 0;
        unreadable += result == Sink.Result.UNREADABLE ? 1 : 0;
        reached = item.message().time() != null ? item.message().time() : reached;
      }
      sink.flush();
      Replay.Progress end = new Replay.Progress(read, replayed, unreadable, reached, incomplete);
      listener.accept(end);
      return end;
    }
  }
}
