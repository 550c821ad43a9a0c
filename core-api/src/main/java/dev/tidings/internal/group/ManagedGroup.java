package dev.tidings.internal.group;

import dev.tidings.DeadLetters;
import dev.tidings.GroupQueue;
import dev.tidings.TidingsException;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.publish.Publishing;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.topic.TopicPattern;
import dev.tidings.internal.topic.Words;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@link GroupQueue} of a bus. */
public final class ManagedGroup implements GroupQueue {
  private interface Change {
    void make(Connection connection) throws BrokerException;
  }

  private final Site site;

  /** Makes one, or throws {@link SetupException} for an illegal name. */
  public ManagedGroup(
      String group,
      String channel,
      Settings settings,
      Contracts contracts,
      Links links,
      Publishing publishing) {
    Mistakes mistakes = new Mistakes(new ArrayList<>());
    mistakes.attempt(() -> Words.checkName("group", group));
    mistakes.attempt(() -> Words.checkName("channel", channel));
    mistakes.throwIfAny();
    this.site = new Site(group, channel, settings, contracts, links, publishing);
  }

  @Override
  public void create(String... patterns) {
    Group group = site.group(false, parse(patterns));
    change(connection -> connection.declare(group.queue()));
  }

  @Override
  public void createOrdered(String... patterns) {
    Group group = site.group(true, parse(patterns));
    change(connection -> connection.declare(group.queue()));
  }

  @Override
  public String definitions(boolean ordered, String... patterns) {
    Group group = site.group(ordered, parse(patterns));
    return site.brokers().stream()
        .map(link -> link.definitions(group))
        .collect(Collectors.joining("\n"));
  }

  @Override
  public void forget(String pattern) {
    String parsed = parse(pattern).iterator().next();
    if (status().isEmpty()) {
      throw site.missing();
    }
    change(connection -> Patterns.forget(connection, site.group(), parsed));
  }

  private Set<String> parse(String... patterns) {
    Mistakes mistakes = new Mistakes(new ArrayList<>());
    if (patterns.length == 0) {
      mistakes.add("A group needs at least one pattern");
    }
    Set<String> parsed = new TreeSet<>();
    for (String text : patterns) {
      TopicPattern pattern = mistakes.attempt(
          () -> TopicPattern.parse(site.settings().placeholders().topic(text)));
      if (pattern != null && !pattern.channel().equals(site.channel())) {
        mistakes.add("The pattern '" + text + "' is not on the channel " + site.channel());
      } else if (pattern != null) {
        parsed.add(pattern.toString());
      }
    }
    mistakes.throwIfAny();
    return parsed;
  }

  @Override
  public Optional<Status> status() {
    return site.brokers().stream()
        .flatMap(link -> link.ask(site, this::status).stream())
        .reduce((a, b) -> new Status(
            a.backlog() + b.backlog(),
            a.deadLetters() + b.deadLetters(),
            a.consumers() + b.consumers(),
            Stream.concat(a.unseen().stream(), b.unseen().stream()).toList()));
  }

  private Optional<Status> status(Connection connection) throws BrokerException {
    Group group = site.group();
    Stream<String> behind = connection.count(group.catchUp()).isPresent()
        ? Stream.of("the group has history still to read")
        : Stream.empty();
    return connection
        .status(group)
        .map(status -> new Status(
            status.backlog(),
            status.deadLetters(),
            status.consumers(),
            Stream.concat(status.unseen().stream(), behind).toList()));
  }

  @Override
  public void delete(boolean discard) {
    Status status = status().orElseThrow(site::missing);
    if (status.consumers() > 0) {
      throw new TidingsException(
          site + " has " + status.consumers() + " instance(s) attached; stop them first");
    }
    if (!discard && !status.drained()) {
      throw new TidingsException(site + " is not drained: it has a backlog of " + status.backlog()
          + " and " + status.deadLetters()
          + " dead letter(s)"
          + status.unseen().stream().map(unseen -> "; " + unseen).collect(Collectors.joining())
          + ". To lose them, delete it with discard");
    }
    change(connection -> connection.delete(site.group().queue()));
  }

  @Override
  public DeadLetters deadLetters() {
    return DeadLetterSelection.all(site);
  }

  private void change(Change change) {
    for (Link link : site.brokers()) {
      link.ask(site, connection -> {
        connection.checkAddress(site.group());
        change.make(connection);
        return change;
      });
    }
  }
}
