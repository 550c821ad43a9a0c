package dev.tidings.internal.receive;

import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Threads;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Depth;
import dev.tidings.spi.Group;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Keeps an ordered group in order while its channel moves between brokers: a message from a later
 * broker is handled only once the earlier ones have been seen empty, after it arrived.
 *
 * <p>RabbitMQ does not show what an attached instance holds, so a queue only counts as empty with
 * nobody attached. Every instance therefore lets go of an earlier broker whenever it is idle, and
 * looks in now and then.
 */
final class Handover {
  private static final Duration ROUND = Duration.ofMillis(200);
  private static final Duration IDLE = Duration.ofSeconds(1);

  /**
   * How long the last broker's messages may wait at the gate. RabbitMQ drops a connection that is
   * not read.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Group group;
  private final boolean fromHistory;
  private final List<Link> links;
  private final Threads threads;
  private final List<Feed> feeds = new ArrayList<>();
  private Deadline patience = Deadline.in(PATIENCE);

  Handover(Group group, boolean fromHistory, List<Link> links, Threads threads) {
    this.group = group;
    this.fromHistory = fromHistory;
    this.links = links;
    this.threads = threads;
  }

  /** Gives what blocks a job from this broker until its turn. */
  Consumer<Job> gate(Link link) {
    List<Link> earlier = links.subList(0, links.indexOf(link));
    AtomicLong seenEmptyAt = new AtomicLong(System.nanoTime());
    return job -> {
      while (!earlier.isEmpty()
          && seenEmptyAt.get() - job.arrived <= 0
          && !job.tap.isReleased(job)) {
        long now = System.nanoTime();
        if (earlier.stream()
            .allMatch(broker -> depth(broker).filter(Handover::isEmpty).isPresent())) {
          seenEmptyAt.set(now);
        } else {
          LockSupport.parkNanos(ROUND.toNanos());
        }
      }
    };
  }

  /**
   * Takes charge of the feeds, one for each broker in order. They stay shut until {@link #tend} has
   * looked.
   */
  void manage(List<Feed> all) {
    feeds.addAll(all);
    feeds.forEach(feed -> feed.hold(true));
  }

  /** Opens and shuts the feeds, again and again until the subscription has ended. */
  void tend(CompletableFuture<?> ended) {
    boolean earlierEmpty = true;
    for (int i = 0; i < feeds.size() - 1; i++) {
      Optional<Depth> depth = depth(links.get(i));
      if (earlierEmpty && depth.filter(d -> d.messages() > 0).isPresent()) {
        feeds.get(i).hold(false);
      } else if (feeds.get(i).isIdleFor(IDLE)) {
        feeds.get(i).hold(true);
      }
      earlierEmpty &= depth.filter(Handover::isEmpty).isPresent();
    }
    if (earlierEmpty) {
      feeds.get(feeds.size() - 1).hold(false);
      patience = Deadline.in(PATIENCE);
    } else if (patience.passed()) {
      feeds.get(feeds.size() - 1).hold(true);
    }
    if (!ended.isDone()) {
      threads.after(ROUND, () -> tend(ended));
    }
  }

  private static boolean isEmpty(Depth depth) {
    return depth.messages() == 0 && depth.consumers() == 0;
  }

  /** Empty while the broker cannot be asked. A queue that has been deleted holds nothing. */
  private Optional<Depth> depth(Link link) {
    Connection connection = link.connection();
    try {
      if (connection != null
          && fromHistory
          && connection.archive(group.channel()).isCatchingUp(group)) {
        return Optional.of(new Depth(1, 0)); // The history counts as a backlog.
      }
      return connection == null
          ? Optional.empty()
          : Optional.of(connection.depth(group).orElse(new Depth(0, 0)));
    } catch (BrokerException e) {
      return Optional.empty();
    }
  }
}
