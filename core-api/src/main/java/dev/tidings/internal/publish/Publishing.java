package dev.tidings.internal.publish;

import dev.tidings.Receipt;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.integration.Outbox;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.history.RetentionManager;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.publish.machine.SendMachine;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.topic.TopicTemplate;
import dev.tidings.internal.wire.HeaderWriter;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Target;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that one bus is sending. */
public final class Publishing {
  private static final Duration TICK = Duration.ofMillis(100);

  private record Destination(Link link, Target target) {}

  private record Kind(
      String channel, String source, @Nullable ContractId contract, boolean text) {}

  private final Settings settings;
  private final Contracts contracts;
  private final Extensions extensions;
  private final Links links;
  private final RetentionManager retention;
  private final Threads threads;
  private final Callbacks callbacks;
  private final Map<Destination, SendBuffer> buffers = new ConcurrentHashMap<>();
  private final Map<Kind, ChannelPublisher> channelPublishers = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /** Makes one, and starts its clock. */
  public Publishing(
      Settings settings,
      Contracts contracts,
      Links links,
      RetentionManager retention,
      Extensions extensions,
      Threads threads) {
    this.extensions = extensions;
    this.retention = retention;
    this.settings = settings;
    this.contracts = contracts;
    this.links = links;
    this.threads = threads;
    this.callbacks = new Callbacks(threads);
    threads.every(TICK, () -> {
      buffers.values().forEach(buffer -> buffer.fire(SendMachine::tick));
      callbacks.unstick();
    });
  }

  /** Gives the way to publish one kind of payload to a topic, through an outbox if one is given. */
  public TopicPublisher route(PayloadType type, TopicTemplate topic, @Nullable Outbox outbox) {
    String source = settings.get(Setting.SERVICE);
    Encoder encoder = new Encoder(type, topic, source, extensions, outbox != null);
    return new TopicPublisher(
        encoder,
        channelPublisher(new Kind(topic.channel(), source, type.contract(), type.text())),
        outbox);
  }

  /** Publishes a message that was validated earlier. */
  public CompletableFuture<Receipt> send(EncodedMessage message) {
    ChannelPublisher channelPublisher = channelPublisher(
        new Kind(message.channel(), message.source(), message.contract(), message.text()));
    return channelPublisher.submitWithoutWaiting(channelPublisher.stamp(message));
  }

  /** Whether every publish has its outcome, and every callback has returned. */
  public boolean isIdle() {
    return callbacks.isIdle() && unanswered().isEmpty();
  }

  private ChannelPublisher channelPublisher(Kind kind) {
    return channelPublishers.computeIfAbsent(kind, unused -> {
      Link link = links.publishing(kind.channel());
      HeaderWriter stamp = new HeaderWriter(
          settings
              .find(Setting.CHANNEL_ATTRIBUTE_PREFIX, kind.channel())
              .orElse(link.attributePrefix()),
          kind.source(),
          kind.contract(),
          kind.text(),
          Optional.ofNullable(kind.contract())
              .flatMap(contracts::find)
              .filter(schema -> schema.sensitive().exists())
              .isPresent());
      return new ChannelPublisher(
          stamp, buffer(link, settings.channel(kind.channel())), callbacks, extensions);
    });
  }

  /** Gives the buffer to a target. */
  public SendBuffer buffer(Link link, Target target) {
    SendBuffer buffer = buffers.computeIfAbsent(new Destination(link, target), destination -> {
      Link.Declaration history = connection -> {
        if (target instanceof Channel channel) {
          retention.declare(link, connection, channel);
        }
      };
      SendBuffer made =
          new SendBuffer(link, target, history, threads, settings.get(Setting.PUBLISH_TIMEOUT));
      link.watch(made::linkChanged);
      made.linkChanged();
      return made;
    });
    if (closed) {
      buffer.close();
    }
    return buffer;
  }

  /**
   * Waits until the deadline for what has been published, fails the rest, and gives the failures.
   */
  public List<Throwable> close(Deadline deadline) {
    Set<CompletableFuture<Receipt>> open = new LinkedHashSet<>(unanswered());
    // A callback may publish more, so it is over only when both are done.
    while (!(isIdle() && isFlushed())
        && !deadline.passed()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
      open.removeIf(outcome -> outcome.isDone() && !outcome.isCompletedExceptionally());
      open.addAll(unanswered());
    }
    closed = true;
    open.addAll(unanswered());
    buffers.values().forEach(SendBuffer::close);
    callbacks.close();
    return open.stream()
        .flatMap(outcome ->
            outcome.handle((receipt, error) -> Stream.ofNullable(error)).join())
        .toList();
  }

  /** Whether nothing waits to follow a message that was sent again. */
  private boolean isFlushed() {
    return toChannels().allMatch(buffer -> buffer.isEmpty() || buffer.link.connection() == null);
  }

  private List<CompletableFuture<Receipt>> unanswered() {
    return toChannels().flatMap(buffer -> buffer.unanswered().stream()).toList();
  }

  /** Leaves copies out: the original of one that is unconfirmed stays with the broker. */
  private Stream<SendBuffer> toChannels() {
    return buffers.values().stream().filter(buffer -> buffer.target instanceof Channel);
  }

  /** Says why a broker takes no messages, if that is so. */
  public Optional<String> stall(Link link) {
    return buffers.values().stream()
        .filter(buffer -> buffer.link.equals(link))
        .flatMap(buffer -> buffer.stall().stream())
        .findFirst();
  }
}
