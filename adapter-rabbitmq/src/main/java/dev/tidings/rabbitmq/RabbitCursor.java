package dev.tidings.rabbitmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Group;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads some of a group's queues, one after another.
 *
 * <p>RabbitMQ cannot browse, and a message that is given back comes nearer to the delivery limit of
 * an operator's policy. So each message that stays is sent to the back of a queue, and acknowledged
 * once that is confirmed. Only one that no queue will take is held, and given back at the end.
 */
final class RabbitCursor implements Cursor {
  static final int PREFETCH = 1000;
  private static final Duration QUIET = Duration.ofSeconds(2);

  /**
   * One queue to read.
   *
   * @param count how many messages to read of it
   * @param keys the routing keys of the queues to send them to, the preferred first
   */
  record Part(String queue, long count, List<String> keys) {}

  /** What a reading has to be careful of. */
  enum Mode {
    /** It must see every message, so it needs the queues to itself. */
    READING,
    /** It only moves them. Others may do the same, since making way would count against them. */
    MOVING,
    /**
     * Giving messages back could destroy them. So it reads one at a time, and stops at the first
     * that it can neither move nor remove.
     */
    ENDANGERED
  }

  private final Wire wire;
  private final Wire.Opener wires;
  private final String exchange;
  private final com.rabbitmq.client.Channel channel;
  private final Mode mode;
  private final Errors.Step whenRead;
  private final DeliveryBuffer buffer = new DeliveryBuffer();
  private final Deque<Part> parts;
  private final Set<Object> removed = new HashSet<>();
  private @Nullable Copier copier;
  private List<Received> page = List.of();
  private List<String> pageKeys = List.of();
  private List<String> fetchedKeys = List.of();

  /** How many messages of the first part have been asked for. */
  private long fetched;

  private boolean refused;
  private boolean holding;
  private boolean ended;

  /**
   * Opens one.
   *
   * @param whenRead run once everything has been read and settled
   */
  RabbitCursor(Wire.Opener wires, Group group, List<Part> parts, Mode mode, Errors.Step whenRead)
      throws BrokerException {
    this.wires = wires;
    this.exchange = Layout.exchange(group);
    this.parts = new ArrayDeque<>(parts);
    this.mode = mode;
    this.whenRead = whenRead;
    this.wire = wires.open("reader of " + group);
    try {
      channel = wire.channel();
    } catch (IOException | ShutdownSignalException e) {
      wire.close();
      throw Errors.of(e);
    }
  }

  /** Whether it can move messages, so that reading them counts against none. */
  boolean canMove() throws BrokerException {
    return copier().isUsable();
  }

  /** Whether a message that stayed was not taken by its preferred queue. */
  boolean wasRefused() {
    return refused;
  }

  private Copier copier() throws BrokerException {
    copier = copier != null ? copier : new Copier(wires.open("mover for " + exchange), exchange);
    return copier;
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    if (ended) {
      return List.of();
    }
    ended = true; // Unless this succeeds.
    try {
      // Something is held at every moment, which is how other readers know to stay away.
      List<Received> next = read(most);
      settle();
      page = next;
      ended = next.isEmpty();
      if (ended) {
        whenRead.run();
      } else {
        pageKeys = fetchedKeys;
      }
      return next;
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  private List<Received> read(int most) throws IOException, BrokerException {
    while (buffer.size() == 0 && !parts.isEmpty()) {
      if (fetched < parts.getFirst().count()) {
        fetch(parts.getFirst());
      } else {
        parts.removeFirst();
        fetched = 0;
      }
    }
    List<Received> next = new ArrayList<>();
    for (long bytes = 0;
        buffer.size() > 0 && next.size() < most && bytes < DeliveryBuffer.MOST_BYTES; ) {
      Received message = requireNonNull(buffer.poll(QUIET));
      next.add(message);
      bytes += message.message().body().size();
    }
    return next;
  }

  /** Takes an exact number, since a consumer with credit left would be handed our own copies. */
  private void fetch(Part part) throws IOException, BrokerException {
    // The first few show how large the messages are.
    int count = (int) Math.min(
        part.count() - fetched,
        mode == Mode.ENDANGERED ? 1 : fetched == 0 ? 16 : buffer.fitting(PREFETCH));
    channel.basicQos(count);
    String tag = channel.basicConsume(
        part.queue(), false, (ignored, delivery) -> buffer.add(delivery, true), ignored -> {});
    for (int i = 0;
        mode != Mode.MOVING
            && fetched == 0
            && Control.count(channel, part.queue()).getConsumerCount() > 1;
        i++) {
      if (i == 10) {
        throw BrokerException.busy(part.queue());
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    }
    // A mover whose messages went to another must be gone before a reader tires of waiting for it.
    Duration patience = mode == Mode.MOVING ? QUIET.dividedBy(5) : QUIET;
    for (int seen = 0; !buffer.await(count, patience); seen = buffer.size()) {
      if (Control.count(channel, part.queue()).getMessageCount() == 0 && buffer.size() == seen) {
        if (mode == Mode.MOVING) {
          fetched = part.count();
          break;
        }
        throw BrokerException.refused(
            (part.count() - fetched - seen) + " messages of " + part.queue()
                + " were taken by someone else or by a policy during the reading; try again",
            null);
      }
    }
    channel.basicCancel(tag);
    fetched += count;
    fetchedKeys = part.keys();
  }

  /**
   * Moves the messages of the last page that stay, and acknowledges all that has been dealt with.
   */
  private void settle() throws IOException, BrokerException {
    for (String key : pageKeys) {
      List<Received> staying =
          page.stream().filter(message -> !removed.contains(message.tag())).toList();
      if (!staying.isEmpty()) {
        copier().store(key, staying).forEach(message -> removed.add(message.tag()));
        refused |= removed.size() < page.size();
      }
    }
    holding |= removed.size() < page.size();
    if (holding) {
      for (Object tag : removed) {
        channel.basicAck((Long) tag, false);
      }
    } else if (!page.isEmpty()) {
      channel.basicAck((Long) page.get(page.size() - 1).tag(), true);
    }
    removed.clear();
    if (holding && mode == Mode.ENDANGERED) {
      throw BrokerException.refused(
          "passing over a message of " + exchange + " could destroy it, while the broker blocks"
              + " publishers or a policy's max-length is reached. Only all of them can be taken",
          null);
    }
  }

  @Override
  public void remove(List<Received> messages) {
    messages.forEach(message -> removed.add(message.tag()));
  }

  @Override
  public void close() {
    try {
      // Otherwise those that were moved would end up behind newer ones.
      while (!next(PREFETCH).isEmpty()) {
        // They are moved unseen.
      }
    } catch (BrokerException e) {
      // What is unacknowledged goes back to its queue.
    }
    abandon();
  }

  /** Closes it without reading on. */
  void abandon() {
    buffer.close();
    if (copier != null) {
      copier.close();
    }
    // A busy channel keeps single acknowledgements back, and drops them if it closes.
    wire.close(channel, () -> {
      if (holding) {
        giveBack();
      }
    });
  }

  /**
   * One dead letter is given back twice. If there is a delivery limit, that one meets it a reading
   * before the others do, and shows the danger by arriving in the old queue.
   */
  private void giveBack() throws IOException {
    channel.basicNack(0, true, true);
    LockSupport.parkNanos(QUIET.toNanos() / 2);
    if (mode == Mode.READING && pageKeys.equals(List.of(Layout.PARKED))) {
      channel.basicGet(exchange + "." + Layout.PARKED, false);
    }
  }
}
