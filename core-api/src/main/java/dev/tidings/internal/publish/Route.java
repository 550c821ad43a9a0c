package dev.tidings.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.InvalidMessageException;
import dev.tidings.PublishException;
import dev.tidings.PublishListException;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.TidingsException;
import dev.tidings.contracts.Json;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.topic.TopicTemplate;
import dev.tidings.internal.wire.Limits;
import dev.tidings.internal.wire.Stamp;
import dev.tidings.spi.Message;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Publishes one kind of payload to one topic: object, tree, validation, bytes, lane. */
public final class Route {
  private record Ready(Message message, Receipt receipt) {}

  private final PayloadType type;
  private final TopicTemplate topic;
  private final Stamp stamp;
  private final Lane lane;
  private final Callbacks callbacks;

  Route(PayloadType type, TopicTemplate topic, Stamp stamp, Lane lane, Callbacks callbacks) {
    this.type = type;
    this.topic = topic;
    this.stamp = stamp;
    this.lane = lane;
    this.callbacks = callbacks;
  }

  /** Parses the topic of a payload type, or notes why it cannot be published to and gives null. */
  public static @Nullable TopicTemplate template(String text, PayloadType type, Mistakes mistakes) {
    TopicTemplate template = mistakes.attempt(() -> new TopicTemplate(text, type.shape()));
    if (template != null && template.hasFields() && type.text()) {
      mistakes.add("the topic '" + text + "' names a field, and a String has none");
    }
    return template;
  }

  /** Publishes and waits. */
  public Receipt publish(@Nullable Object payload, PublishOptions options) {
    return lane.await(submit(prepare(payload, options.id(), options), lane.deadline()));
  }

  /** Publishes without waiting for the broker. */
  public CompletableFuture<Receipt> publishAsync(@Nullable Object payload, PublishOptions options) {
    Ready ready = prepare(payload, options.id(), options);
    Deadline deadline = lane.deadline();
    return callbacks.relay(deadline, () -> submit(ready, deadline).outcome, () -> tooSlow(ready));
  }

  /** Publishes a list and waits. */
  public List<Receipt> publishAll(List<?> payloads, PublishOptions options) {
    List<Ready> all = prepareAll(payloads, options);
    List<Pending> sent = submitAll(all);
    for (Pending pending : sent) {
      try {
        lane.await(pending);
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
    return callbacks.relay(lane.deadline(), publish, () -> tooSlow(all.get(0)));
  }

  private Ready prepare(@Nullable Object payload, @Nullable String id, PublishOptions options) {
    if (payload == null) {
      throw new InvalidMessageException("The payload is null", null);
    }
    try {
      JsonNode tree = type.text() ? MissingNode.getInstance() : type.toTree(payload);
      byte[] body =
          type.text() ? whole("the text", (String) payload).getBytes(UTF_8) : Json.write(tree);
      Receipt receipt = new Receipt(
          id != null ? whole("the id", id) : Ids.next(),
          topic.hasFields() ? whole("the topic", topic.fill(tree)) : topic.fill(tree),
          Instant.now());
      options
          .headers()
          .forEach((name, value) -> whole("the header " + whole("a header's name", name), value));
      Message message = stamp.message(receipt, options.headers(), body);
      String breach = Limits.breach(message);
      if (breach != null) {
        throw new InvalidMessageException("The message cannot be sent: " + breach, null);
      }
      return new Ready(message, receipt);
    } catch (Json.Malformed | IllegalArgumentException e) {
      throw new InvalidMessageException("The message cannot be sent: " + e.getMessage(), e);
    }
  }

  /**
   * Refuses text that was cut inside a character, which UTF-8 would silently turn into a question
   * mark.
   */
  private static String whole(String what, String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isSurrogate(c)
          && !(++i < text.length() && Character.isSurrogatePair(c, text.charAt(i)))) {
        throw new IllegalArgumentException(
            what + " has half of a surrogate pair, which is no character");
      }
    }
    return text;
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
          : notSent(valid.next(), "another item of its list is invalid");
      outcomes.add(new PublishListException.Outcome(null, failure));
    }
    throw new PublishListException(outcomes, invalid.firstKey());
  }

  private Pending submit(Ready ready, Deadline deadline) {
    return lane.submit(ready.message(), ready.receipt(), deadline, true);
  }

  /**
   * Stops at the first failure, so that a long list cannot wait out the timeout once for each
   * window.
   */
  private List<Pending> submitAll(List<Ready> all) {
    List<Pending> sent = new ArrayList<>(all.size());
    int answered = 0;
    for (Ready ready : all) {
      Pending pending = submit(ready, lane.deadline());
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
    if (sent.stream().allMatch(Route::isConfirmed)) {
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
                  null, notSent(all.get(i), "an earlier item of its list failed")));
    }
    throw new PublishListException(
        outcomes, (int) sent.stream().takeWhile(Route::isConfirmed).count());
  }

  private static PublishException tooSlow(Ready ready) {
    return notSent(
        ready,
        "too many earlier publishes are still waiting for the broker or for their callbacks");
  }

  private static PublishException notSent(Ready ready, String reason) {
    return new PublishException(ready.receipt().id(), ready.receipt().topic(), reason, false, null);
  }
}
