package dev.tidings.internal.handler;

import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.Contracts;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.RetryHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Matches the messages of one channel to one subscriber's handlers. Threads may share it. */
public final class Router {
  private static final int MOST_CACHED = 4096;

  private final SubscriberDefinition subscriber;
  private final String channel;
  private final List<Handler> handlers;
  private final Contracts contracts;
  private final Map<String, List<Handler>> byTopic = new ConcurrentHashMap<>();

  /** Makes one for a subscriber's handlers on a channel. */
  public Router(SubscriberDefinition subscriber, String channel, Contracts contracts) {
    this.subscriber = subscriber;
    this.channel = channel;
    this.handlers = requireNonNull(subscriber.byChannel().get(channel));
    this.contracts = contracts;
  }

  /**
   * Decides what to do with a message.
   *
   * @param owed asked whether the subscriber is owed a topic that matches no pattern here
   */
  public Plan route(Envelope envelope, Predicate<String> owed) {
    String topic = envelope.topic();
    RetryHeaders retryHeaders = envelope.retryHeaders();
    List<Handler> matching = topic == null ? handlers : matching(topic);
    if (matching.isEmpty() && envelope.mayHaveForeignTopic()) {
      matching = matching(requireNonNull(envelope.type()));
    }
    if (matching.isEmpty()) {
      // A replay may well cover more topics than the group ever wanted.
      boolean wanted = retryHeaders.isCopy()
          ? !retryHeaders.isReplay() || retryHeaders.handler() != null
          : owed.test(requireNonNull(topic));
      return wanted
          ? unclaimed(
              envelope,
              "the group is owed the topic " + topic
                  + ", and no pattern of this instance matches it. If no instance"
                  + " will take it again, drop its pattern with: tidings groups forget "
                  + subscriber.name() + " --topic PATTERN")
          : Plan.NOT_OURS;
    }
    if (envelope.breach() != null) {
      return Plan.failed(Failure.hopeless(Failure.TOO_LARGE, requireNonNull(envelope.breach())));
    }
    List<Handler> taking = new ArrayList<>(1);
    for (Handler handler : matching) {
      if (handler.takes(envelope.type())) {
        taking.add(handler);
      }
    }
    if (taking.isEmpty() && envelope.type() == null) {
      return Plan.failed(Failure.hopeless(
          Failure.UNREADABLE,
          "it has no CloudEvents type, and no handler takes a String or a JsonNode. If"
              + " such messages follow a contract, set tidings.channels." + channel + ".contract"));
    }
    Plan plan = new Reading(envelope, subscriber, contracts).plan(taking);
    String awaited = retryHeaders.handler();
    if (plan.skipped()
        && awaited != null
        && taking.stream().noneMatch(handler -> handler.name().equals(awaited))) {
      return unclaimed(
          envelope, "it is still owed to the handler " + awaited + ", which this instance lacks");
    }
    return plan;
  }

  private Plan unclaimed(Envelope envelope, String reason) {
    Failure failure = new Failure(List.of(), Failure.UNCLAIMED, reason, null, subscriber.delays());
    return new Plan(List.of(), List.of(failure), String.valueOf(envelope.topic()));
  }

  private List<Handler> matching(String topic) {
    List<Handler> matching = byTopic.get(topic);
    if (matching == null) {
      matching = new ArrayList<>(1);
      for (Handler handler : handlers) {
        if (handler.pattern().matches(topic)) {
          matching.add(handler);
        }
      }
      if (byTopic.size() >= MOST_CACHED) {
        byTopic.clear();
      }
      byTopic.put(topic, matching);
    }
    return matching;
  }
}
