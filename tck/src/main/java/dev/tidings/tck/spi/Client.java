package dev.tidings.tck.spi;

import static dev.tidings.tck.support.TextInbox.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.DurableQueue;
import dev.tidings.spi.Group;
import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import dev.tidings.spi.Received;
import dev.tidings.spi.Sender;
import dev.tidings.spi.Source;
import dev.tidings.spi.Target;
import dev.tidings.spi.Window;
import dev.tidings.tck.support.Adapters;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection of the adapter, used as the core would use it. */
final class Client {
  /** The retry delays of every group here. */
  static final Duration SHORT = Duration.ofSeconds(1);

  static final Duration LONG = Duration.ofHours(1);

  final Inbox<BrokerException> losses = new Inbox<>();
  final Connection connection;
  final Channel channel;
  private final Stage stage;

  Client(Stage stage) throws BrokerException {
    this(stage, stage.url());
  }

  Client(Stage stage, String url) throws BrokerException {
    this.stage = stage;
    connection = Adapters.connect(stage, url, losses::add);
    channel =
        new Channel(stage.channel(), "", stage.channel(), false, true, false, OptionalInt.empty());
  }

  /** Describes a group that is owed the whole channel. */
  Group group(String name, boolean ordered) {
    return new Group(
        channel, name, null, ordered, Set.of(channel.name() + ".#"), Set.of(SHORT, LONG));
  }

  /** Declares a plain group. */
  Group declare(String name) throws BrokerException {
    Group group = group(name, false);
    connection.declare(group.queue());
    return group;
  }

  /** Declares a group, and fills its queue with "0", "1" and so on. */
  DurableQueue backlog(boolean ordered, int count) throws BrokerException {
    DurableQueue queue = group("g", ordered).queue();
    connection.declare(queue);
    send(channel, numbers(count));
    return queue;
  }

  /** Sends texts, and waits for their confirmations. */
  void send(Target target, List<String> texts) throws BrokerException {
    send(target, Duration.ZERO, texts);
  }

  void send(Target target, Duration delay, List<String> texts) throws BrokerException {
    Map<String, @Nullable Object> headers =
        target instanceof DurableQueue ? Map.of(Message.COPY_HEADER, "1") : Map.of();
    sendMessages(
        target,
        delay,
        texts.stream()
            .map(text -> new Message(
                null, channel.name(), headers, null, Payload.of(text.getBytes(UTF_8)), null))
            .toList());
  }

  void sendMessages(Target target, Duration delay, List<Message> messages) throws BrokerException {
    List<Outgoing> batch = messages.stream()
        .map(message -> new Outgoing(message, delay, new CompletableFuture<>()))
        .toList();
    Consumer<BrokerException> broken = cause -> batch.forEach(each -> each.refused(cause));
    try (Sender sender = connection.sender(target, broken)) {
      sender.send(batch);
      batch.forEach(each -> assertThat(each.outcome).succeedsWithin(Duration.ofMinutes(1)));
    }
  }

  /** Starts receiving, with nothing read ahead. */
  Flow receive(Source source, int window) throws BrokerException {
    Flow flow = new Flow(connection, source, new Window(window, 0));
    stage.closeLater(flow.receiver);
    return flow;
  }

  /** Reads a side queue to its end. */
  List<String> browse(DurableQueue queue) throws BrokerException {
    List<String> texts = new ArrayList<>();
    try (Cursor cursor = connection.browse(queue, false)) {
      for (List<Received> page = cursor.next(2); !page.isEmpty(); page = cursor.next(2)) {
        assertThat(page).hasSizeLessThanOrEqualTo(2);
        texts.addAll(texts(page));
      }
    }
    return texts;
  }

  static List<String> texts(List<Received> messages) {
    return messages.stream()
        .map(received -> new String(received.message().body().bytes(), UTF_8))
        .toList();
  }

  private record Outgoing(Message message, Duration delay, CompletableFuture<Boolean> outcome)
      implements Sender.Outgoing {
    @Override
    public void confirmed() {
      outcome.complete(true);
    }

    @Override
    public void refused(BrokerException cause) {
      outcome.completeExceptionally(cause);
    }
  }
}
