package dev.tidings.internal.publish;

import dev.tidings.InvalidMessageException;
import dev.tidings.PublishException;
import dev.tidings.PublishListException;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.TidingsException;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.integration.Outbox;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.publish.ChannelPublisher.Ready;
import dev.tidings.internal.topic.TopicTemplate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Publishes one kind of payload to one topic, in each of the ways that a caller can ask for. */
public final class TopicPublisher {
  private final Encoder encoder;
  private final ChannelPublisher channelPublisher;
  private final SendBuffer buffer;
  private final @Nullable Outbox outbox;

  TopicPublisher(Encoder encoder, ChannelPublisher channelPublisher, @Nullable Outbox outbox) {
    this.encoder = encoder;
    this.channelPublisher = channelPublisher;
    this.buffer = channelPublisher.buffer;
    this.outbox = outbox;
  }

  /** Parses the topic of a payload type, or notes why it cannot be published to and gives null. */
  public static @Nullable TopicTemplate template(String text, PayloadType type, Mistakes mistakes) {
    TopicTemplate template = mistakes.attempt(() -> new TopicTemplate(text, type.shape()));
    if (template != null && template.hasFields() && type.text()) {
      mistakes.add("the topic '" + text + "' names a field, and a String has none");
    }
    ContractSchema schema = type.schema();
    if (template != null && template.hasFields() && schema != null) {
      template.fields().stream()
          .filter(schema.sensitive()::covers)
          .forEach(field ->
              mistakes.add("the topic '" + text + "' names the field '" + String.join(".", field)
                  + "', which is x-sensitive, and topics show in logs and on the broker"));
    }
    return template;
  }

  /** Publishes and waits. */
  public Receipt publish(@Nullable Object payload, PublishOptions options) {
    Ready ready = prepare(payload, options.id(), options);
    return outbox != null
        ? store(outbox, List.of(ready)).get(0)
        : buffer.await(channelPublisher.submit(ready, buffer.deadline()));
  }

  /** Publishes without waiting for the broker. */
  public CompletableFuture<Receipt> publishAsync(@Nullable Object payload, PublishOptions options) {
    return channelPublisher.submitAsync(prepare(payload, options.id(), options));
  }

  /** Publishes a list and waits. */
  public List<Receipt> publishAll(List<?> payloads, PublishOptions options) {
    List<Ready> all = prepareAll(payloads, options);
    if (outbox != null) {
      return store(outbox, all);
    }
    List<Pending> sent = submitAll(all);
    for (Pending pending : sent) {
      try {
        buffer.await(pending);
      } catch (PublishException e) {
        // Reported with the others.
      }
    }
    return receipts(all, sent);
  }

  /** Publishes a list without waiting for the broker. */
  public CompletableFuture<List<Receipt>> publishAllAsync(
      List<?> payloads, PublishOptions options) {
    List<Ready> all = prepareAll(payloads, options);
    if (all.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    Supplier<CompletableFuture<List<Receipt>>> publish = () -> {
      List<Pending> sent = submitAll(all);
      return CompletableFuture.allOf(
              sent.stream().map(pending -> pending.outcome).toArray(CompletableFuture<?>[]::new))
          .handle((none, error) -> receipts(all, sent));
    };
    return channelPublisher.callbacks.relay(buffer.deadline(), publish, all.get(0)::tooSlow);
  }

  private Ready prepare(@Nullable Object payload, @Nullable String id, PublishOptions options) {
    return channelPublisher.stamp(encoder.encode(payload, id, options.headers()));
  }

  private static List<Receipt> store(Outbox outbox, List<Ready> all) {
    outbox.store(all.stream().map(Ready::outbound).toList());
    return all.stream().map(Ready::receipt).toList();
  }

  private List<Ready> prepareAll(List<?> payloads, PublishOptions options) {
    List<Ready> all = new ArrayList<>(payloads.size());
    TreeMap<Integer, TidingsException> invalid = new TreeMap<>();
    int index = 0;
    for (Object payload : payloads) {
      try {
        all.add(
            prepare(payload, options.id() == null ? null : options.id() + "-" + index, options));
      } catch (InvalidMessageException e) {
        invalid.put(index, e);
      }
      index++;
    }
    if (invalid.isEmpty()) {
      return all;
    }
    Iterator<Ready> valid = all.iterator();
    List<PublishListException.Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < index; i++) {
      TidingsException failure = invalid.containsKey(i)
          ? invalid.get(i)
          : valid.next().notSent("another item of its list is invalid");
      outcomes.add(new PublishListException.Outcome(null, failure));
    }
    throw new PublishListException(outcomes, invalid.firstKey());
  }

  /**
   * Stops at the first failure, so that a long list cannot wait out the timeout once for each
   * window.
   */
  private List<Pending> submitAll(List<Ready> all) {
    List<Pending> sent = new ArrayList<>(all.size());
    int answered = 0;
    for (Ready ready : all) {
      Pending pending = channelPublisher.submit(ready, buffer.deadline());
      sent.add(pending);
      while (answered < sent.size() && isConfirmed(sent.get(answered))) {
        answered++;
      }
      if (answered < sent.size()
          && (sent.get(answered).outcome.isCompletedExceptionally()
              || pending.outcome.isCompletedExceptionally())) {
        break;
      }
    }
    return sent;
  }

  private static boolean isConfirmed(Pending pending) {
    return pending.outcome.isDone() && !pending.outcome.isCompletedExceptionally();
  }

  private static List<Receipt> receipts(List<Ready> all, List<Pending> sent) {
    if (sent.stream().allMatch(TopicPublisher::isConfirmed)) {
      return all.stream().map(Ready::receipt).toList();
    }
    List<PublishListException.Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      outcomes.add(
          i < sent.size()
              ? sent.get(i)
                  .outcome
                  .handle((receipt, error) ->
                      new PublishListException.Outcome(receipt, (PublishException) error))
                  .join()
              : new PublishListException.Outcome(
                  null, all.get(i).notSent("an earlier item of its list failed")));
    }
    throw new PublishListException(
        outcomes, (int) sent.stream().takeWhile(TopicPublisher::isConfirmed).count());
  }
}
