package dev.tidings.registry.server.services;

import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.DeployCheck;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Problem.Kind;
import dev.tidings.registry.server.schemas.Schemas;
import dev.tidings.registry.server.store.Tables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers whether a build of a service can join those that are deployed. */
public final class DeployGate {
  private final Manifest candidate;
  private final List<Deployment> deployments;
  private final Map<String, ContractInfo> contracts = new HashMap<>();
  private final Set<Problem> problems = new LinkedHashSet<>();

  /** Reads what the check needs, so that the checker can run after the transaction. */
  public DeployGate(Manifest given, List<Deployment> deployments, Tables tables) {
    this.candidate = Manifests.normalize(given);
    this.deployments = deployments;
    Manifests.versions(candidate)
        .map(ContractId::name)
        .distinct()
        .forEach(
            name -> tables.contracts().find(name).ifPresent(info -> contracts.put(name, info)));
    for (Problem problem : Standing.of(candidate, tables)) {
      // Nobody could be checked against a version that is deployed without being registered.
      problems.add(
          problem.kind() == Kind.UNREGISTERED
              ? Problem.error(problem.kind(), problem.contract(), problem.message())
              : problem);
    }
  }

  /** Checks against an environment, or against each if it is null. */
  public DeployCheck check(Schemas schemas, @Nullable String environment) {
    Flow flow = new Flow(schemas, contracts);
    List<Deployment> present = deployments.stream()
        .filter(each -> environment == null || each.environment().equals(environment))
        .toList();
    if (present.isEmpty() && !deployments.isEmpty()) {
      problems.add(Problem.error(
          Kind.UNKNOWN_ENVIRONMENT,
          null,
          "no service has reported from " + environment
              + ", so there is nobody to check against. For the first service there, name no environment. The environments are "
              + deployments.stream()
                  .map(Deployment::environment)
                  .distinct()
                  .sorted()
                  .toList()));
    }
    problems.addAll(flow.between(candidate, candidate, null));
    for (Deployment other : present) {
      List<Problem> breaks =
          new ArrayList<>(flow.between(candidate, other.manifest(), other.environment()));
      breaks.addAll(flow.between(other.manifest(), candidate, other.environment()));
      if (isOwn(other)) {
        breaks.forEach(problem -> problems.add(whileRolling(problem)));
      } else {
        problems.addAll(breaks);
        checkGroups(other);
        checkCopies(other);
      }
    }
    checkPublishers(present);
    List<Problem> sorted = problems.stream()
        .sorted(Comparator.comparing(problem -> !problem.blocking()))
        .toList();
    return new DeployCheck(
        candidate.service(), sorted.stream().noneMatch(Problem::blocking), sorted);
  }

  private boolean isOwn(Deployment deployment) {
    return deployment.service().equals(candidate.service());
  }

  /**
   * The build that is being replaced must not bar its successor, but the two do run side by side
   * for a while.
   */
  private static Problem whileRolling(Problem problem) {
    return new Problem(
        problem.kind(),
        false,
        "while the old and new builds overlap, " + problem.message(),
        problem.contract(),
        problem.service(),
        problem.environment(),
        problem.witness());
  }

  private void checkGroups(Deployment other) {
    for (Interest ours : candidate.subscribes()) {
      List<Interest> namesakes = other.manifest().subscribes().stream()
          .filter(theirs -> ours.group() != null && ours.group().equals(theirs.group()))
          .toList();
      if (!namesakes.isEmpty()) {
        String channel = Topics.channel(ours.topic());
        String lead = candidate.service() + " and " + other.service() + " (" + other.environment()
            + ") both have a group named " + ours.group();
        problems.add((namesakes.stream()
                    .anyMatch(theirs -> Topics.channel(theirs.topic()).equals(channel))
                ? Problem.error(
                    Kind.SHARED_GROUP,
                    null,
                    lead + " on the channel " + channel
                        + ", so each would take messages meant for the other")
                : Problem.warning(
                    Kind.SHARED_GROUP,
                    null,
                    lead + "; on one channel they would take each other's messages"))
            .concerning(other.service(), other.environment()));
      }
    }
  }

  /**
   * Verdicts are on the registered schemas, so they say nothing sure of a service that runs with
   * others.
   */
  private void checkCopies(Deployment other) {
    Manifests.versions(other.manifest())
        .flatMap(id ->
            Optional.ofNullable(contracts.get(id.name()))
                .flatMap(info -> info.find(id.version()))
                .stream())
        .filter(version -> Standing.differs(other.manifest(), version))
        .forEach(version -> problems.add(Problem.warning(
                Kind.DIFFERS,
                version.id(),
                other.service() + " (" + other.environment() + ") runs with a schema for "
                    + version.id()
                    + " that is not the registered one, so this check may not hold for it")
            .concerning(other.service(), other.environment())));
  }

  private void checkPublishers(List<Deployment> present) {
    if (present.isEmpty()) {
      checkPublishers(present, null);
    }
    present.stream()
        .collect(Collectors.groupingBy(Deployment::environment, TreeMap::new, Collectors.toList()))
        .forEach((environment, there) -> checkPublishers(there, environment));
  }

  private void checkPublishers(List<Deployment> there, @Nullable String environment) {
    List<Deployment> others = there.stream().filter(each -> !isOwn(each)).toList();
    Set<Publication> after = new HashSet<>(candidate.publishes());
    others.forEach(each -> after.addAll(each.manifest().publishes()));
    List<Publication> dropped = there.stream()
        .filter(this::isOwn)
        .flatMap(each -> each.manifest().publishes().stream())
        .filter(sent -> !after.contains(sent))
        .toList();
    for (Interest handler : candidate.subscribes()) {
      if (!isFed(handler, after)) {
        problems.add(
            unfed(candidate.service(), environment, handler, "which no service publishes"));
      }
    }
    for (Deployment other : others) {
      for (Interest handler : other.manifest().subscribes()) {
        if (isFed(handler, dropped) && !isFed(handler, after)) {
          problems.add(unfed(
              other.service(),
              environment,
              handler,
              "which only the present build of " + candidate.service() + " publishes"));
        }
      }
    }
  }

  private static boolean isFed(Interest handler, Collection<Publication> published) {
    return published.stream().anyMatch(sent -> Topics.reaches(sent, handler));
  }

  private static Problem unfed(
      String service, @Nullable String environment, Interest handler, String why) {
    return Problem.warning(
            Kind.NO_PUBLISHER,
            Manifests.id(handler).orElse(null),
            service + (environment == null ? "" : " (" + environment + ")") + " subscribes to "
                + (handler.contract() == null ? "" : handler.contract() + " on ") + handler.topic()
                + ", " + why)
        .concerning(service, environment);
  }
}
