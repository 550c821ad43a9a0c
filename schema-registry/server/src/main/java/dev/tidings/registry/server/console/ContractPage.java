package dev.tidings.registry.server.console;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.registry.AuditEntry;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Usage;
import dev.tidings.registry.server.api.Registry;
import dev.tidings.registry.server.api.Requests;
import dev.tidings.registry.server.services.Users;
import io.javalin.http.Context;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One version of a contract, with all the contract's versions and users.
 *
 * @param files the text of its schema and of the files that it refers to, by path
 */
public record ContractPage(
    ContractInfo contract,
    ContractVersion version,
    String description,
    List<Field> fields,
    Map<String, String> files,
    List<Usage> uses,
    List<AuditEntry> history) {

  static ContractPage of(Context request, Registry registry) {
    record Stored(
        ContractInfo contract,
        ContractVersion version,
        List<Usage> uses,
        List<AuditEntry> history) {}
    Stored stored = registry.database().read(tables -> {
      ContractInfo contract = tables.contracts().get(request.pathParam("name"));
      return new Stored(
          contract,
          request.pathParamMap().containsKey("version")
              ? tables.contracts().get(Requests.id(request))
              : contract.latest(),
          Users.of(contract.name(), registry.fleet().deployments(tables, null)),
          tables.audit().page(contract.name(), Long.MAX_VALUE, 5));
    });
    ContractSchema schema = registry.schemas().load(stored.version());
    return new ContractPage(
        stored.contract(),
        stored.version(),
        schema.shape().description().orElse(stored.version().description()),
        Field.of(schema),
        schema.files(),
        stored.uses(),
        stored.history());
  }

  /** The versions, newest first. */
  public List<ContractVersion> versions() {
    return contract.versions().stream()
        .sorted(
            Comparator.comparing((ContractVersion each) -> each.id().version()).reversed())
        .toList();
  }

  /** The version before this one, or after it if it is the first. */
  public Optional<ContractId> neighbour() {
    int index = contract.versions().indexOf(version);
    return contract.versions().size() < 2
        ? Optional.empty()
        : Optional.of(contract.versions().get(index == 0 ? 1 : index - 1).id());
  }

  /** The services that depend on a version. */
  public List<String> dependants(ContractId id) {
    return uses.stream()
        .filter(use -> use.contract().equals(id) && use.kind().isDependency())
        .map(Usage::service)
        .distinct()
        .sorted()
        .toList();
  }
}
