package dev.tidings.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.tidings.Receipt;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.publish.SendBuffer;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.Limits;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Depth;
import dev.tidings.spi.Group;
import dev.tidings.spi.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Sends copies to one group's queue on each channel. */
final class GroupSink implements Sink {
  private static final int MOST_BYTES = 8 << 20;

  private final Map<String, SendBuffer> buffers = new HashMap<>();
  private final List<CompletableFuture<Receipt>> unconfirmed = new ArrayList<>();
  private final boolean again;
  private long bytes;

  /** Checks that the group exists on every channel, and may be replayed into. */
  GroupSink(String name, boolean evenIfOrdered, boolean again, Set<String> channels, Replayer bus) {
    this.again = again;
    for (String channel : channels) {
      Group group = bus.settings().group(name, channel, false, Set.of(), Set.of());
      List<Link> brokers = bus.links().consuming(channel);
      Link link = brokers.get(brokers.size() - 1);
      link.ask("Cannot replay", connection -> {
        connection.checkAddress(group);
        Depth queue = connection
            .count(group.queue())
            .orElseThrow(() -> BrokerException.refused(group + " does not exist", null));
        if (!evenIfOrdered && queue.ordered()) {
          throw BrokerException.refused(
              group
                  + " is ordered, and would get old messages after newer ones. If that is meant, use intoOrdered, or --ordered",
              null);
        }
        return group;
      });
      buffers.put(channel, bus.publishing().buffer(link, group.queue()));
    }
  }

  @Override
  public Result accept(String channel, Envelope message) {
    Message copy = RetryHeaders.replayed(message, again);
    unconfirmed.add(requireNonNull(buffers.get(channel)).sendCopy(copy, message));
    bytes += Limits.weight(copy);
    if (bytes > MOST_BYTES) {
      flush();
    }
    return Result.REPLAYED;
  }

  @Override
  public void flush() {
    SendBuffer.awaitCopies(unconfirmed);
    unconfirmed.clear();
    bytes = 0;
  }
}
