package dev.tidings.benchmarks.operations;

import dev.tidings.DoNotRetryException;
import dev.tidings.Subscription;
import dev.tidings.benchmarks.work.Setup;
import java.io.IOException;
import java.time.Duration;
import org.awaitility.Awaitility;

/** Sends a group's dead letters back to its queue. */
public class Redriving extends Operation {
  /** Connects. */
  public Redriving(Setup setup) {
    super(setup);
  }

  @Override
  final void prepare(String channel, int messages) {
    try (Subscription refusing = topic(channel).subscribe(GROUP, payload -> {
      throw new DoNotRetryException("refused, to be redriven");
    })) {
      store(channel, messages);
      Awaitility.await()
          .atMost(Duration.ofMinutes(5))
          .until(() -> refusing.counts().deadLettered() >= messages);
    }
  }

  @Override
  void run(String channel, int messages) throws IOException {
    bus.group(GROUP, channel).deadLetters().redrive();
  }

  /** {@code tidings dead-letters redrive}. */
  public static final class ByCommand extends Redriving {
    /** Connects. */
    public ByCommand(Setup setup) {
      super(setup);
    }

    @Override
    void run(String channel, int messages) throws IOException {
      command("dead-letters", "redrive", GROUP, "--channel", channel, "--all");
    }
  }
}
