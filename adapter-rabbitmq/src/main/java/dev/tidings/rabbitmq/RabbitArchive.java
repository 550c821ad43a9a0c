package dev.tidings.rabbitmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.Archive;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * A channel's history, in streams.
 *
 * <p>A stream's retention cannot change over AMQP, so each revision has a stream of its own, and an
 * old one is deleted once all of it has aged out. The switch loses and repeats nothing: odd
 * revisions are bound to one exchange, and even ones to its alternate exchange, which gets a
 * message exactly when the first has no binding.
 *
 * <p>The record is one more stream. Its order decides which of two racing revisions counts.
 */
final class RabbitArchive implements Archive {
  /** Retention frees whole segments, of 500 MB unless told otherwise. */
  private static final int SEGMENT_BYTES = 8 << 20;

  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** How long a stream stays once no new replay reads it, for those that have begun. */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private static final String REVISION = "tidings_revision";

  private final Channel channel;
  private final Control control;
  private final Wire.Opener wires;
  private final Wire publishing;

  /** The record's stream, and the direct exchange that leads to each stream by its name. */
  private final String record;

  RabbitArchive(Channel channel, Control control, Wire.Opener wires, Wire publishing) {
    this.channel = channel;
    this.control = control;
    this.wires = wires;
    this.publishing = publishing;
    this.record = channel.objectName("@history");
  }

  @Override
  public List<Revision> revisions() throws BrokerException {
    if (control.queue(record).isEmpty()) {
      return List.of();
    }
    try (Wire wire = wires.open("history record of " + channel.name())) {
      // The last chunk starts with an entry that every earlier winner precedes, and the rest of it
      // lost to that entry.
      DeliveryBuffer last = consume(wire, "last");
      Received newest = last.poll(control.hasExchange(odd()) ? PATIENCE : Duration.ofSeconds(1));
      List<Revision> revisions = new ArrayList<>();
      DeliveryBuffer all = newest == null ? last : consume(wire, "first");
      for (boolean more = newest != null; more; ) {
        Received entry = all.poll(PATIENCE);
        if (entry == null) {
          throw BrokerException.unreachable("the stream " + record + " did not answer", null);
        }
        List<Long> fields =
            Pattern.compile(" ").splitAsStream(text(entry)).map(Long::valueOf).toList();
        if (fields.get(0) == revisions.size() + 1) {
          revisions.add(new Revision(
              revisions.size() + 1,
              Duration.ofSeconds(fields.get(1)),
              Instant.ofEpochMilli(fields.get(2))));
        }
        more = !text(entry).equals(text(requireNonNull(newest)));
      }
      return revisions;
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw BrokerException.refused(
          "the stream " + record + " holds something that Tidings did not write", e);
    }
  }

  private static String text(Received entry) {
    return String.valueOf(entry.message().headers().get(REVISION));
  }

  private DeliveryBuffer consume(Wire wire, String offset) throws IOException {
    DeliveryBuffer buffer = new DeliveryBuffer();
    com.rabbitmq.client.Channel amqp = wire.channel();
    amqp.basicQos(10_000);
    amqp.basicConsume(
        record,
        false,
        Map.of("x-stream-offset", offset),
        (tag, delivery) -> buffer.add(delivery, false),
        tag -> {});
    return buffer;
  }

  @Override
  public void append(Revision revision) throws BrokerException {
    control.claim(record, channel);
    control.ensure(stream(new Layout(), record, Map.of()), channel);
    write(
        record,
        Map.of(
            REVISION,
            revision.number() + " " + revision.retention().toSeconds() + " "
                + revision.time().toEpochMilli()));
  }

  @Override
  public void apply(List<Revision> revisions) throws BrokerException {
    control.claim(record, channel);
    Revision last = revisions.get(revisions.size() - 1);
    Layout layout = stream(
        new Layout().channel(channel),
        stream(last),
        Map.of("x-max-age", last.retention().toSeconds() + "s"));
    layout.exchanges.add(new Layout.Exchange(even(), "fanout", true, Map.of()));
    layout.exchanges.add(
        new Layout.Exchange(odd(), "fanout", true, Map.of("alternate-exchange", even())));
    layout.bindings.add(new Layout.Binding(gate(last), "", stream(last), false));
    layout.bindings.add(new Layout.Binding(channel.address(), "#", odd(), true));
    control.ensure(layout, channel);
    for (Revision old : revisions.subList(0, revisions.size() - 1)) {
      control.call(amqp -> amqp.queueUnbind(stream(old), gate(old), ""));
    }
  }

  private Layout stream(Layout layout, String name, Map<String, Object> more) {
    Map<String, Object> arguments = new HashMap<>(more);
    arguments.put("x-queue-type", "stream");
    arguments.put("x-stream-max-segment-size-bytes", SEGMENT_BYTES);
    layout.exchanges.add(new Layout.Exchange(record, "direct", false, Map.of()));
    layout.queues.add(new Layout.Queue(name, arguments));
    layout.bindings.add(new Layout.Binding(record, name, name, false));
    return layout;
  }

  private String stream(Revision revision) {
    return record + "." + revision.number();
  }

  private String gate(Revision revision) {
    return revision.number() % 2 == 1 ? odd() : even();
  }

  private String odd() {
    return record + ".odd";
  }

  private String even() {
    return record + ".even";
  }

  @Override
  public void trim(List<Revision> revisions, Instant before) throws BrokerException {
    for (int i = 1;
        i < revisions.size()
            && revisions.get(i).time().isBefore(before.minus(GRACE))
            && channel.declare();
        i++) {
      String aged = stream(revisions.get(i - 1));
      control.call(amqp -> amqp.queueDelete(aged));
    }
  }

  @Override
  @SuppressWarnings("JavaUtilDate") // What amqp-client takes for a timestamp.
  public Cursor read(List<Revision> revisions, Instant from) throws BrokerException {
    control.checkAddress(record, channel);
    List<String> streams = new ArrayList<>();
    Instant aged = Instant.now().minus(revisions.get(revisions.size() - 1).retention());
    for (int i = 0; i < revisions.size(); i++) {
      String stream = stream(revisions.get(i));
      if ((i + 1 == revisions.size() || !revisions.get(i + 1).time().isBefore(aged))
          && control.queue(stream).isPresent()) {
        streams.add(stream);
      }
    }
    // A start after the end would never meet the mark.
    Instant start = Collections.min(List.of(from, Instant.now().minus(Duration.ofHours(1))));
    Object offset = from.equals(Instant.EPOCH) ? "first" : java.util.Date.from(start);
    return new StreamCursor(wires, streams, offset, this::write);
  }

  private void write(String stream, Map<String, Object> headers) throws BrokerException {
    AtomicBoolean returned = new AtomicBoolean();
    try (com.rabbitmq.client.Channel amqp = publishing.channel()) {
      amqp.addReturnListener(message -> returned.set(true));
      amqp.confirmSelect();
      amqp.basicPublish(
          record,
          stream,
          true,
          new AMQP.BasicProperties.Builder().deliveryMode(2).headers(headers).build(),
          new byte[0]);
      amqp.waitForConfirmsOrDie(PATIENCE.toMillis());
    } catch (IOException | TimeoutException | ShutdownSignalException e) {
      throw Errors.of(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Errors.of(e);
    }
    if (returned.get()) {
      throw BrokerException.gap("the stream " + stream + " has been deleted");
    }
  }

  @Override
  public void delete(List<Revision> revisions) throws BrokerException {
    control.checkAddress(record, channel);
    for (String exchange : List.of(odd(), even(), record)) {
      control.call(amqp -> amqp.exchangeDelete(exchange));
    }
    for (Revision revision : revisions) {
      control.call(amqp -> amqp.queueDelete(stream(revision)));
    }
    control.call(amqp -> amqp.queueDelete(record));
    control.disclaim(record, channel);
  }
}
