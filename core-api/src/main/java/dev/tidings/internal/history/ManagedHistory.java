package dev.tidings.internal.history;

import dev.tidings.History;
import dev.tidings.TidingsException;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.settings.Durations;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.topic.Words;
import dev.tidings.spi.Channel;
import java.lang.annotation.Retention;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Optional;

/** The {@link History} of a bus. */
public final class ManagedHistory implements History {
  private final Channel channel;
  private final Link link;

  /** Makes one, or throws {@link SetupException} for an illegal name. */
  public ManagedHistory(String name, Settings settings, Links links) {
    Mistakes mistakes = new Mistakes(new ArrayList<>());
    mistakes.attempt(() -> Words.checkName("channel", name));
    mistakes.throwIfAny();
    this.channel = settings.channel(name);
    this.link = links.publishing(name);
  }

  @Override
  public Optional<Retention> retention() {
    return Optional.of(link.ask(this, connection -> HistoryLog.of(connection, channel)))
        .filter(HistoryLog::exists)
        .map(log -> new Retention(log.retention(), log.completeFrom()));
  }

  @Override
  public void keep(Duration retention) {
    Durations.checkRetention(retention);
    if (!channel.declare()) {
      throw new TidingsException(this + " cannot be changed while declaring is switched off");
    }
    link.ask(this, connection -> {
      HistoryLog log = HistoryLog.of(connection, channel);
      while (!log.exists() || !log.retention().equals(retention)) {
        log = log.append(retention);
      }
      log.apply().trim();
      return log;
    });
  }

  @Override
  public void delete() {
    link.ask(this, connection -> {
      HistoryLog log = HistoryLog.of(connection, channel);
      if (log.exists()) {
        log.archive().delete(log.revisions());
      }
      return log;
    });
  }

  @Override
  public String toString() {
    return "The history of channel " + channel.name();
  }
}
