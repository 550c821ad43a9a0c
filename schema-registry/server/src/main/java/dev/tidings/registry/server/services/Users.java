package dev.tidings.registry.server.services;

import static java.util.Objects.requireNonNull;

import dev.tidings.manifest.Manifest;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.manifest.Manifest.Upcasting;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.Usage;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the uses of a contract. */
public final class Users {
  private final String contract;
  private final Map<List<Object>, Usage> found = new HashMap<>();

  private Users(String contract) {
    this.contract = contract;
  }

  /**
   * The uses of every version, newest version first. A use that two builds of a service share is
   * listed once.
   */
  public static List<Usage> of(String contract, List<Deployment> deployments) {
    Map<String, Set<Publication>> published = new HashMap<>();
    deployments.forEach(each -> each.manifest().publishes().stream()
        .filter(sent -> contract.equals(sent.contract()))
        .forEach(sent -> published
            .computeIfAbsent(each.environment(), unused -> new HashSet<>())
            .add(sent)));
    Users users = new Users(contract);
    deployments.forEach(
        each -> users.visit(each, published.getOrDefault(each.environment(), Set.of())));
    return users.found.values().stream()
        .sorted(Comparator.comparing((Usage use) -> use.contract().version())
            .reversed()
            .thenComparing(Usage::kind)
            .thenComparing(Usage::describe))
        .toList();
  }

  private void visit(Deployment deployment, Set<Publication> published) {
    Manifest manifest = deployment.manifest();
    for (Publication sent : manifest.publishes()) {
      if (contract.equals(sent.contract())) {
        add(deployment, Usage.Kind.PUBLISHES, sent.version(), sent.topic(), null);
      }
    }
    for (Interest handler : manifest.subscribes()) {
      if (contract.equals(handler.contract())) {
        add(deployment, Usage.Kind.SUBSCRIBES, handler.version(), handler.topic(), handler);
      } else if (handler.contract() == null) {
        published.stream()
            .filter(sent -> Topics.reaches(sent, handler))
            .forEach(sent ->
                add(deployment, Usage.Kind.OBSERVES, sent.version(), handler.topic(), handler));
      }
    }
    for (Upcasting step : manifest.upcasts()) {
      if (contract.equals(step.contract())) {
        add(deployment, Usage.Kind.UPCASTS, step.from(), null, null);
      }
    }
  }

  private void add(
      Deployment by,
      Usage.Kind kind,
      @Nullable String version,
      @Nullable String topic,
      @Nullable Interest handler) {
    Usage use = new Usage(
        Manifests.id(contract, requireNonNull(version)),
        by.service(),
        by.environment(),
        kind,
        topic,
        handler == null ? null : handler.group(),
        handler == null ? null : handler.where(),
        by.instances() > 0,
        by.lastSeen());
    found.merge(
        Arrays.asList(
            use.contract(),
            use.service(),
            use.environment(),
            kind,
            topic,
            use.group(),
            use.where()),
        use,
        (one, other) -> Collections.max(
            List.of(one, other),
            Comparator.comparing(Usage::running).thenComparing(Usage::lastSeen)));
  }
}
