package dev.tidings.registry.server.services;

import dev.tidings.contracts.ContractId;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Problem.Kind;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.State;
import dev.tidings.registry.server.store.Database;
import dev.tidings.registry.server.store.Text;
import java.util.ArrayList;
import java.util.List;

/** Deprecates and retires versions. Asking for the state that a version is in changes nothing. */
public final class Lifecycle {
  private final Database database;
  private final Fleet fleet;

  /** Makes one. */
  public Lifecycle(Database database, Fleet fleet) {
    this.database = database;
    this.fleet = fleet;
  }

  /** Deprecates a version, or changes its deprecation. */
  public ContractVersion deprecate(ContractId id, Deprecation given, String actor) {
    Deprecation deprecation = new Deprecation(
        Text.reason("a deprecation", given.reason()), given.successor(), given.sunset());
    ContractId successor = deprecation.successor();
    if (id.equals(successor)) {
      throw new IllegalArgumentException(id + " cannot be its own successor");
    }
    return database.write(tables -> {
      ContractVersion version = tables.contracts().get(id);
      if (deprecation.equals(version.deprecation())) {
        return version;
      }
      if (version.state() == State.RETIRED) {
        throw refusal(
            id,
            "deprecated",
            List.of(Problem.error(
                Kind.RETIRED, id, id + " is retired already; undeprecate it to bring it back")));
      }
      if (successor != null && tables.contracts().get(successor).state() == State.RETIRED) {
        throw refusal(
            id,
            "deprecated",
            List.of(Problem.error(
                Kind.RETIRED, successor, "the successor " + successor + " is retired")));
      }
      tables.audit().add(actor, "deprecate", id, deprecation.describe());
      return tables.contracts().move(id, State.DEPRECATED, deprecation);
    });
  }

  /** Makes a version active again. */
  public ContractVersion undeprecate(ContractId id, String actor) {
    return database.write(tables -> {
      ContractVersion version = tables.contracts().get(id);
      if (version.state() != State.ACTIVE) {
        tables.audit().add(actor, "undeprecate", id, "it was " + version.state());
      }
      return tables.contracts().move(id, State.ACTIVE, null);
    });
  }

  /** Retires a deprecated version that no service, in any environment, depends on. */
  public ContractVersion retire(ContractId id, String actor) {
    return database.write(tables -> {
      ContractVersion version = tables.contracts().get(id);
      if (version.state() == State.RETIRED) {
        return version;
      }
      List<Problem> problems = new ArrayList<>();
      if (version.state() == State.ACTIVE) {
        problems.add(Problem.error(
            Kind.NOT_DEPRECATED,
            id,
            id + " is active; deprecate it first, so that its users are told"));
      }
      Users.of(id.name(), fleet.deployments(tables, null)).stream()
          .filter(use -> use.contract().equals(id) && use.kind().isDependency())
          .forEach(use -> problems.add(Problem.error(
                  Kind.IN_USE,
                  id,
                  use.describe()
                      + (use.running() ? "" : "; if it is gone for good, remove the service"))
              .concerning(use.service(), use.environment())));
      if (!problems.isEmpty()) {
        throw refusal(id, "retired", problems);
      }
      tables.audit().add(actor, "retire", id, "");
      return tables.contracts().move(id, State.RETIRED, version.deprecation());
    });
  }

  private static RegistryException refusal(ContractId id, String change, List<Problem> problems) {
    return new RegistryException.Refused(id + " cannot be " + change, problems);
  }
}
