package dev.tidings.registry.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.State;
import dev.tidings.registry.server.api.Requests;
import dev.tidings.registry.server.services.Fleet;
import dev.tidings.registry.server.services.Manifests;
import dev.tidings.registry.server.store.Tables;
import io.javalin.http.Context;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The list of services. */
public record ServicesPage(
    Search search, String environment, List<String> environments, Paged<Row> rows) {
  /**
   * A service in one environment.
   *
   * @param builds more than one during a rolling deploy
   * @param behind the deprecated and retired versions that it uses
   */
  public record Row(
      String service, String environment, List<Deployment> builds, Map<ContractId, State> behind) {
    /** How many instances are reporting. */
    public int instances() {
      return builds.stream().mapToInt(Deployment::instances).sum();
    }

    /** How many topics it publishes. */
    public long publishes() {
      return builds.stream()
          .flatMap(each -> each.manifest().publishes().stream())
          .map(Publication::topic)
          .distinct()
          .count();
    }

    /** How many patterns it subscribes to. */
    public long subscribes() {
      return builds.stream()
          .flatMap(each -> each.manifest().subscribes().stream())
          .map(Interest::topic)
          .distinct()
          .count();
    }
  }

  static ServicesPage of(Context request, Tables tables, Fleet fleet) {
    List<Deployment> all = fleet.deployments(tables, null);
    Map<ContractId, State> inactive = tables.contracts().inactive();
    Search search = Search.of(request);
    List<String> words = search.words();
    String environment = requireNonNullElse(Requests.optional(request, "environment"), "");
    List<Row> rows = all.stream()
        .filter(each -> environment.isEmpty() || each.environment().equals(environment))
        .filter(each ->
            words.stream().allMatch(word -> Search.finds(word, Stream.of(each.service()))))
        .collect(Collectors.groupingBy(
            each -> List.of(each.service(), each.environment()),
            LinkedHashMap::new,
            Collectors.toList()))
        .values()
        .stream()
        .map(builds -> new Row(
            builds.get(0).service(),
            builds.get(0).environment(),
            builds,
            builds.stream()
                .flatMap(each -> Manifests.dependencies(each.manifest()))
                .filter(inactive::containsKey)
                .collect(Collectors.toMap(
                    id -> id, inactive::get, (first, again) -> first, LinkedHashMap::new))))
        .toList();
    return new ServicesPage(
        search,
        environment,
        all.stream().map(Deployment::environment).distinct().sorted().toList(),
        Paged.of(rows, request));
  }
}
