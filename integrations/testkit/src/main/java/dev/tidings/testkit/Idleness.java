package dev.tidings.testkit;

import dev.tidings.Extension;
import dev.tidings.Health;
import dev.tidings.Tidings;
import dev.tidings.embedded.EmbeddedBroker.QueueState;
import dev.tidings.integration.Outbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells when a sandbox has nothing left to do.
 *
 * <p>Work is always somewhere: unsettled in a queue, stored in an outbox, or sent and unconfirmed.
 * It arrives in each place before it leaves the last, and every way round passes through a queue.
 * So if all the places are found empty, and no queue was given a message meanwhile, none is left.
 */
final class Idleness {
  private static final Pattern GROUP = Pattern.compile("group (\\S+) on (\\S+).*");
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final Sandbox sandbox;

  Idleness(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  void await(Duration timeout) {
    Tidings bus = sandbox.bus();
    long start = System.nanoTime();
    for (List<String> work = work(bus); !work.isEmpty(); work = work(bus)) {
      if (System.nanoTime() - start > timeout.toNanos()
          || Thread.currentThread().isInterrupted()) {
        List<String> lines = new ArrayList<>(work);
        for (Extension.HandlerCall call : sandbox.recorder.running()) {
          lines.add(call.handler() + " is still handling a message on "
              + call.delivery().topic());
        }
        lines.addAll(troubles(bus.health()));
        throw new AssertionError("The bus was still busy after "
            + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " ms:"
            + Report.lines(lines));
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private static List<String> troubles(Health health) {
    return Stream.concat(health.connections().stream(), health.subscriptions().stream())
        .filter(part -> part.state() == Health.State.DOWN || part.state() == Health.State.STALLED)
        .map(part -> part.name() + " is " + part.state().name().toLowerCase(Locale.ROOT) + ": "
            + part.detail())
        .toList();
  }

  private List<String> work(Tidings bus) {
    List<QueueState> before = queues();
    List<String> work = backlogs(before, bus);
    if (work.isEmpty()) {
      // The recorder goes last, since what leaves an outbox is first an unconfirmed publish.
      sandbox.extensions().stream()
          .filter(extension -> extension instanceof Outbox outbox && !outbox.isIdle())
          .forEach(extension ->
              work.add(extension.getClass().getSimpleName() + " has messages left to publish"));
      if (!sandbox.recorder.isIdle()) {
        work.add("a publish is unconfirmed, or its callback is running");
      }
    }
    if (work.isEmpty() && added(queues()) != added(before)) {
      work.add("messages keep coming");
    }
    return work;
  }

  /** A queue that nobody reads, such as a paused group's or one of dead letters, is at rest. */
  private static List<String> backlogs(List<QueueState> queues, Tidings bus) {
    // A running group has no consumer for a moment whenever it changes its window. Its queue's
    // name may start with a namespace.
    Set<String> running = bus.health().subscriptions().stream()
        .filter(part -> part.state() != Health.State.PAUSED)
        .map(part -> GROUP.matcher(part.name()))
        .filter(Matcher::matches)
        .map(name -> "tidings." + name.group(2) + "." + name.group(1))
        .collect(Collectors.toSet());
    List<String> work = new ArrayList<>();
    for (QueueState queue : queues) {
      if (queue.unsettled() > 0
          && (queue.consumers() > 0 || running.stream().anyMatch(queue.name()::endsWith))) {
        work.add("the queue " + queue.name() + " has " + queue.unsettled() + " unsettled");
      } else if (running.stream().anyMatch(group -> queue.name().endsWith(group + ".catch-up"))) {
        work.add("a group is reading its history: " + queue.name());
      }
    }
    return work;
  }

  private List<QueueState> queues() {
    return sandbox.brokers().stream()
        .flatMap(broker -> broker.queues().stream())
        .toList();
  }

  private static long added(List<QueueState> queues) {
    return queues.stream().mapToLong(QueueState::added).sum();
  }
}
