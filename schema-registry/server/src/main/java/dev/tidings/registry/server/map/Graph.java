package dev.tidings.registry.server.map;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.State;
import dev.tidings.registry.server.services.Manifests;
import dev.tidings.registry.server.services.Topics;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who sends what to whom, in three columns.
 *
 * @param omitted how many links were left out to keep the picture readable
 */
public record Graph(List<Node> nodes, List<Link> links, int omitted) {
  private static final int MOST_LINKS = 300;

  /** Where a node stands. */
  public enum Column {
    PUBLISHER,
    TOPIC,
    GROUP
  }

  /**
   * A box.
   *
   * @param name the service or the topic
   * @param detail a topic's contract, or the group of a service; empty if there is none
   */
  public record Node(Column column, String name, String detail) {}

  /**
   * A line from one column to the next.
   *
   * @param version the version that is written or read; empty if it is untyped
   */
  public record Link(Node from, Node to, String version, State state) {}

  /**
   * Draws deployments.
   *
   * @param inactive the versions that are deprecated or retired
   * @param channel the only channel to show, or null
   * @param service the service whose topics alone to show, or null
   */
  public static Graph of(
      List<Deployment> deployments,
      Map<ContractId, State> inactive,
      @Nullable String channel,
      @Nullable String service) {
    Map<Node, Set<Link>> byTopic =
        new TreeMap<>(Comparator.comparing(Node::name).thenComparing(Node::detail));
    Map<List<String>, Set<Publication>> published = new HashMap<>();
    for (Deployment deployment : deployments) {
      for (Publication sent : deployment.manifest().publishes()) {
        published
            .computeIfAbsent(
                List.of(deployment.environment(), Topics.channel(sent.topic())),
                unused -> new HashSet<>())
            .add(sent);
        Node topic = topic(sent.topic(), sent.contract());
        byTopic
            .computeIfAbsent(topic, unused -> new LinkedHashSet<>())
            .add(link(
                new Node(Column.PUBLISHER, deployment.service(), ""),
                topic,
                Manifests.id(sent),
                inactive));
      }
    }
    for (Deployment deployment : deployments) {
      for (Interest handler : deployment.manifest().subscribes()) {
        Node group =
            new Node(Column.GROUP, deployment.service(), requireNonNullElse(handler.group(), ""));
        List<Node> topics = published
            .getOrDefault(
                List.of(deployment.environment(), Topics.channel(handler.topic())), Set.of())
            .stream()
            .filter(sent -> Topics.reaches(sent, handler))
            .map(sent -> topic(sent.topic(), sent.contract()))
            .toList();
        for (Node topic :
            topics.isEmpty() ? List.of(topic(handler.topic(), handler.contract())) : topics) {
          byTopic
              .computeIfAbsent(topic, unused -> new LinkedHashSet<>())
              .add(link(topic, group, Manifests.id(handler), inactive));
        }
      }
    }
    List<Link> links = byTopic.entrySet().stream()
        .filter(each -> channel == null || Topics.channel(each.getKey().name()).equals(channel))
        .filter(each ->
            service == null || each.getValue().stream().anyMatch(link -> touches(link, service)))
        .flatMap(each -> each.getValue().stream())
        .toList();
    // If something must go, it is not the service that was asked for.
    List<Link> shown = links.stream()
        .sorted(Comparator.comparing(link -> service != null && !touches(link, service)))
        .limit(MOST_LINKS)
        .toList();
    return new Graph(
        shown.stream()
            .flatMap(link -> Stream.of(link.from(), link.to()))
            .distinct()
            .toList(),
        shown,
        links.size() - shown.size());
  }

  private static boolean touches(Link link, String service) {
    return (link.from().column() == Column.PUBLISHER ? link.from() : link.to())
        .name()
        .equals(service);
  }

  private static Node topic(String pattern, @Nullable String contract) {
    return new Node(Column.TOPIC, pattern, requireNonNullElse(contract, ""));
  }

  private static Link link(
      Node from, Node to, Optional<ContractId> contract, Map<ContractId, State> inactive) {
    return new Link(
        from,
        to,
        contract.map(id -> id.version().toString()).orElse(""),
        contract.map(inactive::get).orElse(State.ACTIVE));
  }
}
