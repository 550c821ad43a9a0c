package dev.tidings.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.tidings.Replay;
import dev.tidings.Topic;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Shape;
import dev.tidings.internal.handler.Handler;
import dev.tidings.internal.handler.RetryPolicy;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.handler.SubscriberReader;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.payload.PayloadTypes;
import dev.tidings.internal.topic.TopicPattern;
import dev.tidings.internal.topic.Words;
import dev.tidings.internal.wire.Envelope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Replay}. */
record Selection(
    Replayer bus, Criteria criteria, boolean repeat, Consumer<Replay.Progress> listener)
    implements Replay {

  private Replay with(
      @Nullable Instant from, @Nullable Instant to, Set<String> contracts, String where) {
    return new Selection(
        bus, new Criteria(criteria.patterns(), from, to, contracts, where), repeat, listener);
  }

  @Override
  public Replay from(Instant time) {
    return with(time, criteria.to(), criteria.contracts(), criteria.where());
  }

  @Override
  public Replay to(Instant time) {
    return with(criteria.from(), time, criteria.contracts(), criteria.where());
  }

  @Override
  public Replay contracts(String... names) {
    return with(criteria.from(), criteria.to(), new HashSet<>(List.of(names)), criteria.where());
  }

  @Override
  public Replay where(String filter) {
    return with(
        criteria.from(),
        criteria.to(),
        criteria.contracts(),
        Handler.both(
            criteria.where(),
            Mistakes.require(
                "Replay: where", () -> bus.settings().placeholders().filter(filter))));
  }

  @Override
  public Replay onProgress(Consumer<Progress> listener) {
    return new Selection(bus, criteria, repeat, listener);
  }

  @Override
  public Replay again() {
    return new Selection(bus, criteria, true, listener);
  }

  @Override
  public <T> Progress forEach(Class<T> type, Topic.DeliveryHandler<? super T> code) {
    Mistakes mistakes = mistakes();
    PayloadType payload = new PayloadTypes(bus.contracts(), bus.settings().placeholders())
        .read(Json.mapper().constructType(type), mistakes);
    return play(payload == null ? Shape.any() : payload.shape(), mistakes, channels -> {
      List<SubscriberDefinition> definitions = new ArrayList<>();
      for (String channel : channels) {
        Handler handler = Handler.plan(
            "replay",
            "replay",
            channel + ".#",
            "",
            requireNonNull(payload),
            new RetryPolicy(List.of(), List.of()),
            Handler.Body.of(type, code),
            mistakes);
        definitions.add(SubscriberDefinition.of(
            null, requireNonNull(handler), bus.settings(), bus.upcasters()));
      }
      return new HandlerSink(definitions, bus, repeat);
    });
  }

  @Override
  public Progress run(Object... subscribers) {
    Mistakes mistakes = mistakes();
    List<SubscriberDefinition> definitions = SubscriberReader.read(
        List.of(subscribers), bus.settings(), bus.contracts(), bus.upcasters(), mistakes);
    definitions.forEach(subscriber -> subscriber.checkInbox(bus.extensions(), mistakes));
    definitions.forEach(subscriber -> subscriber.registerWithInbox(bus.extensions(), mistakes));
    if (definitions.isEmpty()) {
      mistakes.add("run needs at least one @Subscriber object");
    }
    return play(Shape.any(), mistakes, channels -> new HandlerSink(definitions, bus, repeat));
  }

  @Override
  public Progress into(String group) {
    return into(group, false);
  }

  private Progress into(String name, boolean evenIfOrdered) {
    String group =
        Mistakes.require("Replay", () -> bus.settings().placeholders().text(name));
    Mistakes mistakes = mistakes();
    mistakes.attempt(() -> Words.checkName("group", group));
    return play(
        Shape.any(),
        mistakes,
        channels -> new GroupSink(group, evenIfOrdered, repeat, channels, bus));
  }

  @Override
  public Progress intoOrdered(String group) {
    return into(group, true);
  }

  private static Mistakes mistakes() {
    return new Mistakes(new LinkedHashSet<>()).at("Replay");
  }

  private Progress play(Shape shape, Mistakes mistakes, Function<Set<String>, Sink> sink) {
    Predicate<Envelope> selected = criteria.compile(bus.contracts(), shape, mistakes);
    mistakes.throwIfAny();
    Set<String> channels = criteria.parsed(mistakes).stream()
        .map(TopicPattern::channel)
        .collect(Collectors.toCollection(TreeSet::new));
    return bus.play(criteria, channels, selected, sink.apply(channels), listener);
  }
}
