package dev.tidings.registry.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.State;
import dev.tidings.registry.server.api.Registry;
import dev.tidings.registry.server.api.Requests;
import dev.tidings.registry.server.map.Drawing;
import dev.tidings.registry.server.map.Graph;
import dev.tidings.registry.server.services.Topics;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The map, and the ways to narrow it. */
public record MapPage(Drawing drawing, List<Choice> choices) {
  /** A parameter, its value or an empty text, and the values that it may have. */
  public record Choice(String name, String value, List<String> options) {}

  static MapPage of(Context request, Registry registry, Function<Graph, Drawing> layout) {
    record Stored(List<Deployment> deployments, Map<ContractId, State> inactive) {}
    Stored stored = registry
        .database()
        .read(tables -> new Stored(
            registry.fleet().deployments(tables, null), tables.contracts().inactive()));
    String environment = Requests.optional(request, "environment");
    List<Deployment> there = stored.deployments().stream()
        .filter(each -> environment == null || each.environment().equals(environment))
        .toList();
    Graph graph = Graph.of(
        there,
        stored.inactive(),
        Requests.optional(request, "channel"),
        Requests.optional(request, "service"));
    Stream<String> topics = there.stream()
        .map(Deployment::manifest)
        .flatMap(each -> Stream.concat(
            each.publishes().stream().map(Publication::topic),
            each.subscribes().stream().map(Interest::topic)));
    return new MapPage(
        layout.apply(graph),
        List.of(
            choice(
                request, "environment", stored.deployments().stream().map(Deployment::environment)),
            choice(request, "channel", topics.map(Topics::channel)),
            choice(request, "service", there.stream().map(Deployment::service))));
  }

  private static Choice choice(Context request, String name, Stream<String> options) {
    String value = Requests.optional(request, name);
    return new Choice(
        name,
        requireNonNullElse(value, ""),
        Stream.concat(options, Stream.ofNullable(value)).distinct().sorted().toList());
  }
}
