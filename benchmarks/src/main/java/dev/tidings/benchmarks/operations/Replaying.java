package dev.tidings.benchmarks.operations;

import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.Setup;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;

/** Reads a channel's whole history into a handler. */
public class Replaying extends Operation {
  private final BitSet seen = new BitSet();

  /** Connects. */
  public Replaying(Setup setup) {
    super(setup);
  }

  @Override
  final void prepare(String channel, int messages) {
    bus.history(channel).keep(Duration.ofDays(1));
    store(channel, messages);
    seen.clear();
  }

  @Override
  void run(String channel, int messages) throws IOException {
    bus.replay(channel + ".#")
        .forEach(cargo.kind().type(), (payload, delivery) -> seen.set(Cargo.numberOf(payload)));
  }

  @Override
  long achieved(String channel) throws IOException {
    return seen.cardinality();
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
    void run(String channel, int messages) throws IOException {
      command("replay", channel + ".#");
    }

    @Override
    long achieved(String channel) throws IOException {
      return printed();
    }
  }
}
