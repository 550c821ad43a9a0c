package dev.tidings.registry.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractId;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.State;
import dev.tidings.registry.server.api.Requests;
import dev.tidings.registry.server.services.Fleet;
import dev.tidings.registry.server.services.Manifests;
import dev.tidings.registry.server.store.Tables;
import io.javalin.http.Context;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The list of contracts.
 *
 * @param filter the name of the chosen {@link #FILTERS filter}, or empty
 * @param behind how many services use a version that is deprecated or retired
 */
public record CataloguePage(
    Search search,
    String filter,
    Paged<Row> rows,
    int contracts,
    int versions,
    long services,
    long behind) {
  /** The ways to narrow the list. */
  public static final List<String> FILTERS = List.of("deprecated", "retired", "unused");

  /** A contract, with the names of its services and its topics. */
  public record Row(
      ContractInfo contract, Set<String> publishers, Set<String> subscribers, Set<String> topics) {
    /** How many of its versions are in a state. */
    public long count(State state) {
      return contract.versions().stream()
          .filter(version -> version.state() == state)
          .count();
    }

    private boolean passes(String filter) {
      return switch (filter) {
        case "deprecated" -> count(State.DEPRECATED) > 0;
        case "retired" -> count(State.RETIRED) > 0;
        case "unused" -> publishers.isEmpty() && subscribers.isEmpty();
        default -> true;
      };
    }

    private Stream<String> texts() {
      return Stream.of(
              List.of(contract.name(), contract.latest().description()),
              contract.settings().aliases(),
              publishers,
              subscribers,
              topics)
          .flatMap(Collection::stream);
    }
  }

  static CataloguePage of(Context request, Tables tables, Fleet fleet) {
    Map<String, Row> rows = new LinkedHashMap<>();
    tables
        .contracts()
        .all()
        .forEach(contract -> rows.put(
            contract.name(), new Row(contract, new TreeSet<>(), new TreeSet<>(), new TreeSet<>())));
    List<Deployment> deployments = fleet.deployments(tables, null);
    for (Deployment deployment : deployments) {
      deployment
          .manifest()
          .publishes()
          .forEach(sent -> Optional.ofNullable(rows.get(sent.contract())).ifPresent(row -> {
            row.publishers().add(deployment.service());
            row.topics().add(sent.topic());
          }));
      deployment
          .manifest()
          .subscribes()
          .forEach(handler -> Optional.ofNullable(rows.get(handler.contract()))
              .ifPresent(row -> row.subscribers().add(deployment.service())));
    }
    Search search = Search.of(request);
    String filter = requireNonNullElse(Requests.optional(request, "show"), "");
    Stream<Row> found = rows.values().stream().filter(row -> row.passes(filter));
    for (String word : search.words()) {
      Set<String> withField = tables.contracts().withField(word);
      found = found.filter(
          row -> withField.contains(row.contract().name()) || Search.finds(word, row.texts()));
    }
    List<String> words = search.words();
    List<Row> byName = found
        .sorted(Comparator.comparing(row -> !words.stream()
            .allMatch(word -> Search.finds(word, Stream.of(row.contract().name())))))
        .toList();
    Map<ContractId, State> inactive = tables.contracts().inactive();
    return new CataloguePage(
        search,
        filter,
        Paged.of(byName, request),
        rows.size(),
        rows.values().stream().mapToInt(row -> row.contract().versions().size()).sum(),
        deployments.stream().map(Deployment::service).distinct().count(),
        deployments.stream()
            .filter(each -> Manifests.dependencies(each.manifest()).anyMatch(inactive::containsKey))
            .map(Deployment::service)
            .distinct()
            .count());
  }
}
