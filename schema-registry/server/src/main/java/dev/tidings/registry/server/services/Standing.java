package dev.tidings.registry.server.services;

import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Problem.Kind;
import dev.tidings.registry.State;
import dev.tidings.registry.server.store.Tables;
import dev.tidings.registry.server.store.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** How the versions that a service names stand in the registry, whoever else is deployed. */
public final class Standing {
  private Standing() {}

  /**
   * The problems of a normalized manifest. Each message has its particulars after the first colon
   * and space.
   */
  public static List<Problem> of(Manifest manifest, Tables tables) {
    String service = manifest.service();
    Set<ContractId> published = manifest.publishes().stream()
        .flatMap(each -> Manifests.id(each).stream())
        .collect(Collectors.toSet());
    Set<ContractId> dependencies = Manifests.dependencies(manifest).collect(Collectors.toSet());
    List<Problem> problems = new ArrayList<>();
    for (ContractId id : Manifests.versions(manifest).toList()) {
      String use = service + (published.contains(id) ? " publishes " : " reads ") + id;
      ContractVersion version = tables.contracts().find(id).orElse(null);
      if (version == null) {
        problems.add(Problem.warning(
            Kind.UNREGISTERED,
            id,
            use + ", which is not registered: run tidings register on its contracts"));
        continue;
      }
      if (differs(manifest, version)) {
        problems.add(Problem.error(
            Kind.DIFFERS,
            id,
            use + " with a schema that is not the registered one: its fingerprint is "
                + Text.shorten(String.valueOf(manifest.schemas().get(id.toString())), 13) + ", not "
                + Text.shorten(version.fingerprint(), 13)
                + ". Take the registered file, or put the change in a new version"));
      }
      // An upcaster is how old messages stay readable, so it is never told to move on.
      if (version.deprecation() != null && dependencies.contains(id)) {
        boolean retired = version.state() == State.RETIRED;
        Problem problem = Problem.error(
            retired ? Kind.RETIRED : Kind.DEPRECATED,
            id,
            use + ", which is " + version.state() + ": " + version.deprecation().describe());
        problems.add(retired && published.contains(id) ? problem : problem.asWarning());
      }
    }
    return problems;
  }

  /** Whether a service's own copy of a schema is not the registered one. */
  public static boolean differs(Manifest manifest, ContractVersion version) {
    return !manifest
        .schemas()
        .getOrDefault(version.id().toString(), version.fingerprint())
        .equals(version.fingerprint());
  }
}
