package dev.tidings.internal.bus;

import static java.util.Objects.requireNonNull;

import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Subscription;
import dev.tidings.Topic;
import dev.tidings.internal.handler.Handler.Body;
import dev.tidings.internal.handler.RetryPolicy;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.publish.TopicPublisher;
import dev.tidings.internal.topic.TopicTemplate;
import dev.tidings.internal.topic.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Topic}. Whether it is for publishing or receiving only shows in its use, so each side is
 * checked then.
 */
final class BusTopic<T> implements Topic<T> {
  interface Planner {
    @Nullable
    PayloadType plan(Mistakes mistakes);
  }

  private final Bus bus;
  private final String topic;
  private final Class<T> type;
  private final String where;
  private final Planner writing;
  private final Planner reading;
  private volatile @Nullable TopicPublisher route;

  BusTopic(Bus bus, String topic, Class<T> type, String where, Planner writing, Planner reading) {
    this.bus = bus;
    this.topic = topic;
    this.type = type;
    this.where = where;
    this.writing = writing;
    this.reading = reading;
  }

  @Override
  public Receipt publish(T payload, PublishOptions options) {
    return route().publish(payload, options);
  }

  @Override
  public CompletableFuture<Receipt> publishAsync(T payload, PublishOptions options) {
    return route().publishAsync(payload, options);
  }

  @Override
  public List<Receipt> publishAll(List<? extends T> payloads, PublishOptions options) {
    return route().publishAll(payloads, options);
  }

  /**
   * Tells the registry whether this counts as published before it is first used, if it could be
   * published to at all.
   */
  BusTopic<T> expectPublishing(boolean expected) {
    if (bus.presence.reports()) {
      Mistakes ignored = mistakes();
      PayloadType payload = writing.plan(ignored);
      TopicTemplate template = payload == null || payload.contract() == null
          ? null
          : TopicPublisher.template(topic, payload, ignored);
      if (payload != null && template != null) {
        bus.presence.expect(payload, template, expected);
      }
    }
    return this;
  }

  private TopicPublisher route() {
    TopicPublisher planned = route;
    if (planned == null) {
      Mistakes mistakes = mistakes();
      PayloadType payload = writing.plan(mistakes);
      TopicTemplate template =
          payload == null ? null : TopicPublisher.template(topic, payload, mistakes);
      mistakes.throwIfAny();
      planned = bus.route(requireNonNull(payload), requireNonNull(template), null);
      route = planned;
    }
    return planned;
  }

  @Override
  public Topic<T> where(String filter) {
    String resolved = Mistakes.require(
        "Topic " + topic + ": where", () -> bus.settings.placeholders().filter(filter));
    return new BusTopic<>(
        bus,
        topic,
        type,
        dev.tidings.internal.handler.Handler.both(where, resolved),
        writing,
        reading);
  }

  @Override
  public Subscription listenWithDelivery(DeliveryHandler<? super T> handler) {
    return start(null, handler);
  }

  @Override
  public Subscription subscribeWithDelivery(String group, DeliveryHandler<? super T> handler) {
    return start(
        Mistakes.require("Topic " + topic, () -> bus.settings.placeholders().text(group)), handler);
  }

  private Subscription start(@Nullable String group, DeliveryHandler<? super T> code) {
    expectPublishing(false);
    Mistakes mistakes = mistakes();
    if (group != null) {
      mistakes.attempt(() -> Words.checkName("group", group));
    }
    PayloadType payload = reading.plan(mistakes);
    RetryPolicy retry =
        new RetryPolicy(group == null ? List.of() : bus.settings.retryDelays(group), List.of());
    var handler = payload == null
        ? null
        : dev.tidings.internal.handler.Handler.plan(
            topic, topic, topic, where, payload, retry, Body.of(type, code), mistakes);
    mistakes.throwIfAny();
    return bus.start(
        List.of(
            SubscriberDefinition.of(group, requireNonNull(handler), bus.settings, bus.upcasters)),
        mistakes);
  }

  private Mistakes mistakes() {
    return new Mistakes(new LinkedHashSet<>()).at("Topic " + topic);
  }
}
