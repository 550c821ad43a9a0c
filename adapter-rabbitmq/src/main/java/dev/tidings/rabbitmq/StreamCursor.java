package dev.tidings.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads streams one after another. A stream gives no sign of its end, so a mark is written to each
 * when the cursor opens, and the reading stops there.
 *
 * <p>RabbitMQ drops a consumer that reads or acknowledges too slowly, so the cursor then carries on
 * from its offset. Where retention has taken that offset, RabbitMQ silently goes on from a later
 * one, so each offset is checked.
 */
final class StreamCursor implements Cursor {
  private static final String END = "tidings_end";
  private static final int PREFETCH = 2000;
  private static final Duration QUIET = Duration.ofSeconds(5);

  /** Writes a message to a stream, and waits for the broker. */
  interface Writer {
    void write(String stream, Map<String, Object> headers) throws BrokerException;
  }

  private record Reader(Wire wire, com.rabbitmq.client.Channel channel, DeliveryBuffer buffer) {}

  private final Wire.Opener wires;
  private final Writer writer;
  private final Deque<String> streams;

  /** The offset at which each stream but the first started when the cursor opened. */
  private final Deque<Long> starts = new ArrayDeque<>();

  private final String mark = UUID.randomUUID().toString();

  private @Nullable Reader reader;

  /** The reader's window. The first is narrow, until it shows how large the messages are. */
  private int prefetch = 16;

  /** Where the reader was opened, and where the next one would be. */
  private Object openedAt;

  private Object offset;

  /**
   * Opens one.
   *
   * @param start where to start in each stream, as {@code x-stream-offset} takes it
   */
  StreamCursor(Wire.Opener wires, List<String> streams, Object start, Writer writer)
      throws BrokerException {
    this.wires = wires;
    this.streams = new ArrayDeque<>(streams);
    this.openedAt = start;
    this.offset = start;
    this.writer = writer;
    for (String stream : streams) {
      writer.write(stream, Map.of(END, mark));
    }
    try {
      for (String later : streams.stream().skip(1).toList()) {
        Received first = open(later).buffer().poll(QUIET.multipliedBy(4));
        starts.add(Messages.streamOffset(Optional.ofNullable(first)
            .orElseThrow(() -> new IOException("the stream " + later + " did not answer"))));
        close();
      }
      if (!streams.isEmpty()) {
        open(streams.get(0));
      }
    } catch (IOException | ShutdownSignalException e) {
      close();
      throw Errors.of(e);
    }
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    List<Received> page = new ArrayList<>();
    for (long bytes = 0;
        !streams.isEmpty() && page.size() < most && bytes < DeliveryBuffer.MOST_BYTES; ) {
      try {
        Received next = step(reader != null ? reader : open(streams.getFirst()));
        if (next != null) {
          page.add(next);
          bytes += next.message().body().size();
        }
      } catch (IOException | ShutdownSignalException e) {
        close();
        if (Errors.is(AMQP.NOT_FOUND, e)) {
          throw BrokerException.gap("the stream " + streams.getFirst() + " has been deleted");
        } else if (offset.equals(openedAt)) {
          throw Errors.of(e);
        }
      }
    }
    return page;
  }

  /** Gives the next message, or null if something else came, or nothing. */
  private @Nullable Received step(Reader open) throws IOException, BrokerException {
    Received next = open.buffer().poll(QUIET);
    if (next == null) {
      // Either the connection has gone, which this shows, or retention has taken the mark.
      open.channel().queueDeclarePassive(streams.getFirst());
      writer.write(streams.getFirst(), Map.of(END, mark));
      return null;
    }
    // The broker's own bookkeeping takes the first offset of each segment.
    if (offset instanceof Long expected && Messages.streamOffset(next) > expected + 1) {
      throw BrokerException.gap("retention took about "
          + (Messages.streamOffset(next) - expected - 1) + " message(s) before they were read");
    }
    if ((Long) next.tag() % Math.max(1, prefetch / 4) == 0) {
      open.channel().basicAck((Long) next.tag(), true);
    }
    Object end = next.message().headers().get(END);
    if (mark.equals(end)) {
      close();
      streams.removeFirst();
      offset = requireNonNullElse(starts.poll(), 0L);
    } else {
      offset = Messages.streamOffset(next) + 1;
      int fitting = open.buffer().fitting(PREFETCH);
      if ((Long) next.tag() >= 16 && (fitting > 8 * prefetch || fitting < prefetch / 8)) {
        prefetch = fitting;
        close();
      }
    }
    return end == null ? next : null;
  }

  private Reader open(String stream) throws IOException, BrokerException {
    Wire wire = wires.open("reader of " + stream);
    openedAt = offset;
    Reader opened = new Reader(wire, wire.channel(), new DeliveryBuffer());
    reader = opened;
    opened.channel().basicQos(prefetch);
    opened
        .channel()
        .basicConsume(
            stream,
            false,
            Map.of("x-stream-offset", offset),
            (tag, delivery) -> opened.buffer().add(delivery, false),
            tag -> {});
    return opened;
  }

  @Override
  public void close() {
    Reader open = reader;
    reader = null;
    if (open != null) {
      open.buffer().close();
      open.wire().close();
    }
  }
}
