package dev.tidings.rabbitmq;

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
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads streams one after another. A stream gives no sign of its end, so a mark is written to each
 * when the cursor opens, and the reading stops there.
 */
final class StreamCursor implements Cursor {
  private static final String END = "tidings_end";
  private static final int PREFETCH = 2000;
  private static final Duration QUIET = Duration.ofSeconds(5);

  /** Writes a message to a stream, and waits for the broker. */
  interface Writer {
    void write(String stream, Map<String, Object> headers) throws BrokerException;
  }

  private final Wire wire;
  private final Writer writer;
  private final Deque<String> streams;
  private final Object offset;
  private final String mark = UUID.randomUUID().toString();

  private com.rabbitmq.client.@Nullable Channel channel;
  private Inbox inbox = new Inbox();

  /**
   * Opens one.
   *
   * @param offset where to start in each stream, as {@code x-stream-offset} takes it
   */
  StreamCursor(Wire wire, List<String> streams, Object offset, Writer writer)
      throws BrokerException {
    this.wire = wire;
    this.streams = new ArrayDeque<>(streams);
    this.offset = offset;
    this.writer = writer;
    try {
      for (String stream : streams) {
        writer.write(stream, Map.of(END, mark));
      }
    } catch (BrokerException e) {
      wire.close();
      throw e;
    }
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    List<Received> page = new ArrayList<>();
    long bytes = 0;
    try {
      while (!streams.isEmpty() && page.size() < most && bytes < Inbox.MOST_BYTES) {
        com.rabbitmq.client.Channel open = channel != null ? channel : consume(streams.getFirst());
        Received next = inbox.poll(QUIET);
        if (next == null) {
          // Either the connection has gone, which this shows, or retention has taken the mark.
          open.queueDeclarePassive(streams.getFirst());
          writer.write(streams.getFirst(), Map.of(END, mark));
          continue;
        }
        Object end = next.message().headers().get(END);
        if (mark.equals(end)) {
          inbox.close();
          open.abort();
          channel = null;
          streams.removeFirst();
          continue;
        }
        if (end == null) {
          page.add(next);
          bytes += next.message().body().length;
        }
        if ((Long) next.tag() % (PREFETCH / 4) == 0) {
          open.basicAck((Long) next.tag(), true);
        }
      }
      return page;
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  private com.rabbitmq.client.Channel consume(String stream) throws IOException {
    Inbox fresh = new Inbox();
    com.rabbitmq.client.Channel open = wire.channel();
    open.basicQos(PREFETCH);
    open.basicConsume(
        stream,
        false,
        Map.of("x-stream-offset", offset),
        (tag, delivery) -> fresh.add(delivery),
        tag -> {});
    inbox = fresh;
    channel = open;
    return open;
  }

  @Override
  public void close() {
    inbox.close();
    wire.close();
  }
}
