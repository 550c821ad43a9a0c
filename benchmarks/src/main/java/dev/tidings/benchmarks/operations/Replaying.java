package dev.tidings.benchmarks.operations;

import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Survey;
import java.io.IOException;
import java.time.Duration;

/** Reads a channel's whole history into a handler. */
public class Replaying extends Operation {
  /** Connects. */
  public Replaying(Setup setup) {
    super(setup);
  }

  @Override
  final void prepare(String channel, int messages) {
    bus.history(channel).keep(Duration.ofDays(1));
    store(channel, messages);
  }

  @Override
  long run(String channel, int messages) throws IOException {
    return bus.replay(channel + ".#")
        .forEach(Survey.class, (survey, delivery) -> {})
        .replayed();
  }

  @Override
  final void clear(String channel) {
    bus.history(channel).delete();
  }

  /** {@code tidings replay}, into a file. */
  public static final class ByCommand extends Replaying {
    /** Connects. */
    public ByCommand(Setup setup) {
      super(setup);
    }

    @Override
    long run(String channel, int messages) throws IOException {
      return events(command("replay", channel + ".#"));
    }
  }
}
