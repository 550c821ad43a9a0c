package dev.tidings.benchmarks.ours;

import dev.tidings.Tidings;
import dev.tidings.benchmarks.work.Flow;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import dev.tidings.micrometer.TidingsMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** What the interfaces share: the settings, the publishing loop, and clearing up. */
abstract class WithTidings extends Flow {
  static final String CHANNEL = "bench";

  /** It rejects every tenth survey. */
  static final String FILTER = "seq >= 0 AND site NOT LIKE '%9' AND site NOT IN ('sx', 'sy')";

  WithTidings(Setup setup) {
    super(setup);
  }

  abstract Sending<Object> sending();

  abstract void close();

  final Tidings.Builder configure(Tidings.Builder builder) {
    // An annotation's topic is fixed, so its channel is mapped to the one that is ours alone.
    builder
        .url(setup.url())
        .service("bench")
        .set("channels." + CHANNEL + ".address", setup.channel());
    if (work.twist() == Work.Twist.METRICS) {
      builder.extension(new TidingsMetrics(new SimpleMeterRegistry()));
    } else if (work.twist() == Work.Twist.FAILING) {
      // A round would otherwise mostly measure the wait.
      builder.set("retry.delays", "100ms");
    } else if (work.twist() == Work.Twist.SLOW) {
      builder.set(
          "groups." + setup.group(0) + ".concurrency", Integer.toString(work.concurrency()));
    }
    return builder;
  }

  @Override
  protected final void publish(Iterator<Object> payloads) {
    Sending<Object> sending = sending();
    while (payloads.hasNext()) {
      if (work.pace().blocks()) {
        sending.send(payloads.next());
        confirmed(1);
      } else if (work.pace() == Work.Pace.LISTS) {
        List<Object> list = new ArrayList<>();
        while (list.size() < BATCH && payloads.hasNext()) {
          list.add(payloads.next());
        }
        sending.sendAll(list);
        confirmed(list.size());
      } else {
        var unused = sending
            .sendAsync(payloads.next())
            .whenComplete((receipt, failure) -> published(failure));
      }
    }
  }

  @Override
  public final void stop() {
    close();
    try (Tidings bus = configure(Tidings.builder()).connect()) {
      // Each waits a moment to be sure that its group is idle, so they wait together.
      IntStream.range(0, work.twist() == Work.Twist.BROADCAST ? 0 : work.groups())
          .mapToObj(i -> CompletableFuture.runAsync(
              () -> bus.group(setup.group(i), CHANNEL).delete(true),
              task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }
}
