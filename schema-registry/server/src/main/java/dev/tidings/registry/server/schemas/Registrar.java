package dev.tidings.registry.server.schemas;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.Contracts;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Registered;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.server.store.Database;
import dev.tidings.registry.server.store.Tables;
import dev.tidings.registry.server.store.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Registers contracts. The checker may take seconds, so a registration is judged with no lock held,
 * and then written only if its contracts are still as they were; otherwise it is judged again. So
 * two registrations that conflict cannot both pass.
 */
public final class Registrar {
  private static final int MOST_FILES = 20_000;
  private static final int LONGEST_FILE = 4 << 20;
  private static final int MOST_PROBLEMS = 50;

  private final Database database;
  private final Schemas schemas;

  /** Makes one. */
  public Registrar(Database database, Schemas schemas) {
    this.database = database;
    this.schemas = schemas;
  }

  /** Registers all, or nothing. */
  public Registered register(Registration registration, String actor) {
    String override = registration.override() == null
        ? null
        : Text.reason("an override", registration.override());
    Contracts offered = load(registration.files());
    while (true) {
      Map<String, ContractInfo> before = database.read(tables -> current(tables, offered));
      List<Proposal> proposals = offered.names().stream()
          .map(name -> new Proposal(
              name,
              offered,
              registration.borrowed().contains(name),
              before.get(name),
              schemas,
              override))
          .toList();
      refuseIfBlocked(proposals);
      if (registration.dryRun()
          || proposals.stream().noneMatch(Proposal::changesAnything)
          || database.write(tables -> {
            boolean unchanged = current(tables, offered).equals(before);
            if (unchanged) {
              proposals.forEach(proposal -> proposal.apply(tables, actor));
            }
            return unchanged;
          })) {
        return new Registered(
            proposals.stream().flatMap(each -> each.added().stream()).toList(),
            proposals.stream().flatMap(each -> each.unchanged().stream()).toList(),
            proposals.stream()
                .filter(Proposal::reconfigures)
                .map(Proposal::name)
                .toList(),
            proposals.stream().flatMap(each -> each.problems().stream()).toList());
      }
    }
  }

  private static Contracts load(Map<String, String> files) {
    if (files.size() > MOST_FILES) {
      throw new RegistryException.WrongCall(
          413, "a registration holds at most " + MOST_FILES + " files");
    }
    files.forEach((path, text) -> {
      if (path.contains("\\") || ("/" + path + "/").matches("(?s).*(/\\.{0,2}/|\\p{Cntrl}).*")) {
        throw new IllegalArgumentException("'" + path
            + "' is not a path within a contracts folder, such as order.placed/1.0.json");
      }
      if (text.length() > LONGEST_FILE) {
        throw new RegistryException.WrongCall(
            413, path + " is over the limit of " + LONGEST_FILE + " characters");
      }
    });
    Contracts offered = Contracts.of(files);
    List<String> problems = offered.problems();
    if (!problems.isEmpty()) {
      throw new ContractException(problems);
    }
    if (offered.names().isEmpty()) {
      throw new IllegalArgumentException(
          "there is nothing to register: a version is a file NAME/MAJOR.MINOR.json in the contracts folder");
    }
    return offered;
  }

  private static Map<String, ContractInfo> current(Tables tables, Contracts offered) {
    return offered.names().stream()
        .flatMap(name -> tables.contracts().find(name).stream())
        .collect(Collectors.toMap(ContractInfo::name, info -> info));
  }

  private static void refuseIfBlocked(List<Proposal> proposals) {
    List<Problem> errors = proposals.stream()
        .flatMap(each -> each.problems().stream())
        .filter(Problem::blocking)
        .toList();
    if (!errors.isEmpty()) {
      throw new RegistryException.Refused(
          "nothing was registered"
              + (errors.size() > MOST_PROBLEMS
                  ? "; these are the first " + MOST_PROBLEMS + " of " + errors.size() + " problems"
                  : ""),
          errors.stream().limit(MOST_PROBLEMS).toList());
    }
  }
}
