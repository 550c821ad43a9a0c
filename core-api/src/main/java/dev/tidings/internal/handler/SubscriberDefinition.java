package dev.tidings.internal.handler;

import static java.util.Objects.requireNonNull;

import dev.tidings.integration.Inbox;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.settings.Durations;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.spi.Group;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The handlers that run together: a whole group, or one broadcast subscriber.
 *
 * @param name the group's name, or what to call a broadcast
 * @param broadcast whether it is a broadcast
 * @param ordered whether it keeps order per key
 * @param fromHistory whether it starts from history if it is new
 * @param concurrency how many messages it handles at once
 * @param handlers its handlers, on any number of channels
 * @param delays the retry delays of a message that reaches no handler
 * @param upcasters the upcasters that serve it
 */
public record SubscriberDefinition(
    String name,
    boolean broadcast,
    boolean ordered,
    boolean fromHistory,
    int concurrency,
    List<Handler> handlers,
    List<Duration> delays,
    Upcasters upcasters) {

  /**
   * An ordered group holds a message while it waits, and RabbitMQ takes back one that is held for
   * 30 minutes.
   */
  private static final Duration LONGEST_HOLD = Duration.ofMinutes(25);

  /** Gives the subscriber of one handler. */
  public static SubscriberDefinition of(
      @Nullable String group, Handler handler, Settings settings, Upcasters upcasters) {
    int concurrency =
        group == null ? 1 : settings.find(Setting.GROUP_CONCURRENCY, group).orElse(1);
    return new SubscriberDefinition(
        group == null ? handler.name() : group,
        group == null,
        false,
        group != null && settings.find(Setting.GROUP_FROM_HISTORY, group).orElse(false),
        concurrency,
        List.of(handler),
        handler.retry().delays(),
        new Upcasters(upcasters));
  }

  /** Gives its handlers by their channel. */
  public Map<String, List<Handler>> byChannel() {
    return handlers.stream()
        .collect(Collectors.groupingBy(
            handler -> handler.pattern().channel(), TreeMap::new, Collectors.toList()));
  }

  /** Describes its part on one channel to an adapter. */
  public Group on(String channel, Settings settings) {
    List<Handler> here = requireNonNull(byChannel().get(channel));
    Set<String> patterns =
        here.stream().map(handler -> handler.pattern().toString()).collect(Collectors.toSet());
    Set<Duration> waits =
        ordered ? Set.of() : schedules(here).flatMap(List::stream).collect(Collectors.toSet());
    return settings.group(name, channel, ordered, patterns, waits);
  }

  private Stream<List<Duration>> schedules(List<Handler> of) {
    return Stream.concat(
        Stream.of(delays), of.stream().map(handler -> handler.retry().delays()));
  }

  /** Notes a mistake if it needs an inbox that the bus lacks. */
  public void checkInbox(Extensions extensions, Mistakes mistakes) {
    if (handlers.stream().anyMatch(Handler::inbox)
        && extensions.find(Inbox.class).isEmpty()) {
      mistakes
          .at("Group " + name)
          .add("inbox = true needs the inbox of tidings-jdbc among the bus's extensions");
    }
  }

  /**
   * Tells the inbox which handlers it serves, and notes a rename that would have messages applied
   * twice.
   */
  public void registerWithInbox(Extensions extensions, Mistakes mistakes) {
    Inbox inbox = extensions.find(Inbox.class).orElse(null);
    byChannel().forEach((channel, all) -> {
      List<Handler> served = all.stream().filter(Handler::inbox).toList();
      if (inbox == null || served.isEmpty()) {
        return;
      }
      Set<String> known = inbox.handlers(name, channel);
      Set<String> gone = new TreeSet<>(known);
      all.forEach(handler -> gone.remove(handler.name()));
      List<Handler> come = served.stream()
          .filter(handler ->
              !gone.isEmpty() && handler.hasDefaultName() && !known.contains(handler.name()))
          .toList();
      for (Handler handler : come) {
        mistakes
            .at("Group " + name)
            .add("the handler " + handler.name() + " is new to the inbox, and "
                + String.join(" and ", gone)
                + " has gone. If it was renamed, it would apply messages a second time: set "
                + gone.stream()
                    .map(old -> "@Subscribe(name = \"" + old + "\")")
                    .collect(Collectors.joining(" or "))
                + ". If it is really new, give it any other name");
      }
      if (come.isEmpty()) {
        inbox.register(
            name, channel, served.stream().map(Handler::name).collect(Collectors.toSet()));
      }
    });
  }

  /** Notes the mistakes that only show once all of its handlers are known. */
  void check(Settings settings, Mistakes mistakes) {
    if (broadcast) {
      return;
    }
    Set<String> tokens = new HashSet<>();
    for (Handler handler : handlers) {
      if (!tokens.add(handler.token())) {
        mistakes.add("two handlers are named '" + handler.name()
            + "'; give one another with @Subscribe(name = ...)");
      }
      if (ordered && handler.payload().binding() != null && handler.key().isEmpty()) {
        mistakes.add("it is ordered, so " + handler.payload().label() + " needs a @Key field");
      }
    }
    if (ordered
        && schedules(handlers)
            .anyMatch(s ->
                s.stream().reduce(Duration.ZERO, Duration::plus).compareTo(LONGEST_HOLD) > 0)) {
      mistakes.add("it is ordered and so retries in place; its retry delays may add up to "
          + Durations.format(LONGEST_HOLD) + " at most");
    }
    if (byChannel().size() > 1 && settings.find(Setting.GROUP_QUEUE, name).isPresent()) {
      mistakes.add("it is mapped to one existing queue, but subscribes to the channels "
          + byChannel().keySet());
    }
  }
}
