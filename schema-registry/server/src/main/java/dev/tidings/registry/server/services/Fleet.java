package dev.tidings.registry.server.services;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.Report;
import dev.tidings.registry.server.store.Database;
import dev.tidings.registry.server.store.Instance;
import dev.tidings.registry.server.store.Tables;
import dev.tidings.registry.server.store.Text;
import dev.tidings.tooling.Syntax;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The services that are deployed, as they report themselves. */
public final class Fleet {
  private final Database database;
  private final Succession succession;

  /** Makes one that asks instances to report at this interval. */
  public Fleet(Database database, Duration heartbeat) {
    this.database = database;
    this.succession = new Succession(heartbeat);
  }

  /**
   * Checks the names in a report, and gives it with its manifest normalized.
   *
   * @throws IllegalArgumentException naming what is wrong
   */
  public static Report checked(Report report) {
    return new Report(
        Syntax.checkName("environment", report.environment()),
        Manifests.normalize(report.manifest()),
        report.instance() == null ? null : Syntax.checkName("instance", report.instance()),
        report.stopping());
  }

  /** Records a report, and drops the instances that have been taken over from. */
  public Report.Reply report(Report given, String actor) {
    Report report = checked(given);
    return database.write(tables -> {
      record(tables, report, actor);
      return new Report.Reply(succession.heartbeat(), Standing.of(report.manifest(), tables));
    });
  }

  private void record(Tables tables, Report report, String actor) {
    Instant now = tables.now();
    String service = report.manifest().service();
    String id = requireNonNullElse(report.instance(), Instance.DECLARED);
    String digest = tables.instances().keep(report.manifest());
    List<Instance> before = tables.instances().of(service, report.environment());
    Optional<Instance> earlier =
        before.stream().filter(each -> each.id().equals(id)).findFirst();
    Instant since = earlier
        .filter(each -> !succession.isSilent(each, now))
        .map(Instance::since)
        .orElse(now);
    Instance self =
        new Instance(service, report.environment(), id, digest, since, now, report.stopping());
    tables.instances().put(self);
    earlier
        .map(Instance::digest)
        .filter(old -> !old.equals(digest))
        .ifPresent(tables.instances()::release);
    if (before.stream().noneMatch(each -> each.digest().equals(digest))) {
      tables
          .audit()
          .add(
              actor,
              "report",
              service,
              "in " + report.environment() + ", " + summary(report.manifest()));
    }

    List<Instance> others =
        before.stream().filter(each -> !each.id().equals(id)).toList();
    boolean relieved = others.stream()
        .anyMatch(heir -> succession.isRunning(heir, now) && succession.replaces(heir, self, now));
    List<Instance> gone = relieved
        ? List.of(self)
        : others.stream().filter(old -> succession.replaces(self, old, now)).toList();
    Set<String> ended =
        gone.stream().map(Instance::digest).collect(Collectors.toCollection(TreeSet::new));
    Stream.concat(others.stream(), Stream.of(self))
        .filter(each -> !gone.contains(each))
        .forEach(each -> ended.remove(each.digest()));
    ended.forEach(old -> tables
        .audit()
        .add(
            actor,
            "supersede",
            service,
            "in " + report.environment() + ", no instance is left that "
                + summary(tables.instances().manifest(old))));
    gone.forEach(tables.instances()::remove);
  }

  private static String summary(Manifest manifest) {
    String versions = Manifests.dependencies(manifest)
        .map(ContractId::toString)
        .sorted()
        .collect(Collectors.joining(", "));
    return "uses " + (versions.isEmpty() ? "no contract" : Text.shorten(versions, 1_000));
  }

  /**
   * What is deployed in an environment, or in all if it is null: by service, by environment, then
   * the newest first.
   */
  public List<Deployment> deployments(Tables tables, @Nullable String environment) {
    return tables.instances().all().stream()
        .filter(each -> environment == null || each.environment().equals(environment))
        .collect(Collectors.groupingBy(each -> List.of(each.environment(), each.digest())))
        .values()
        .stream()
        .map(alike -> new Deployment(
            alike.get(0).environment(),
            tables.instances().manifest(alike.get(0).digest()),
            (int) alike.stream()
                .filter(each -> succession.isRunning(each, tables.now()))
                .count(),
            alike.stream()
                .map(Instance::lastSeen)
                .max(Comparator.naturalOrder())
                .orElseThrow()))
        .sorted(Comparator.comparing(Deployment::service)
            .thenComparing(Deployment::environment)
            .thenComparing(Deployment::lastSeen, Comparator.reverseOrder()))
        .toList();
  }

  /** The deployments of one service, or else an error for the caller. */
  public static List<Deployment> only(
      String service, @Nullable String environment, List<Deployment> all) {
    List<Deployment> found = all.stream()
        .filter(each -> environment == null || each.environment().equals(environment))
        .filter(each -> each.service().equals(service))
        .toList();
    if (found.isEmpty()) {
      throw new RegistryException.WrongCall(
          404,
          "no service named " + service + " has reported"
              + (environment == null ? "" : " from " + environment));
    }
    return found;
  }

  /** Forgets a service in an environment, or in all if it is null. */
  public List<Deployment> remove(String service, @Nullable String environment, String actor) {
    return database.write(tables -> {
      List<Deployment> removed = only(service, environment, deployments(tables, null));
      removed.stream().map(Deployment::environment).distinct().forEach(from -> {
        tables.instances().of(service, from).forEach(tables.instances()::remove);
        tables.audit().add(actor, "remove", service, "from " + from);
      });
      return removed;
    });
  }
}
