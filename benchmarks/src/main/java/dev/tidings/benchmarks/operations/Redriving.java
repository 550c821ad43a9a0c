package dev.tidings.benchmarks.operations;

import dev.tidings.DoNotRetryException;
import dev.tidings.Subscription;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Survey;
import dev.tidings.contracts.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Sends a group's dead letters back to its queue. */
public class Redriving extends Operation {
  /** Connects. */
  public Redriving(Setup setup) {
    super(setup);
  }

  @Override
  final void prepare(String channel, int messages) {
    try (Subscription refusing = bus.topic(channel + ".event", Survey.class)
        .subscribe(GROUP, survey -> {
          throw new DoNotRetryException("refused, to be redriven");
        })) {
      store(channel, messages);
      org.awaitility.Awaitility.await()
          .atMost(Duration.ofMinutes(5))
          .until(() -> refusing.counts().deadLettered() >= messages);
    }
  }

  @Override
  long run(String channel, int messages) throws IOException {
    return bus.group(GROUP, channel).deadLetters().redrive();
  }

  /** {@code tidings dead-letters redrive}. */
  public static final class ByCommand extends Redriving {
    /** Connects. */
    public ByCommand(Setup setup) {
      super(setup);
    }

    @Override
    long run(String channel, int messages) throws IOException {
      Path output = command("dead-letters", "redrive", GROUP, "--channel", channel, "--all");
      return Json.parse(Files.readAllBytes(output)).get("count").longValue();
    }
  }
}
