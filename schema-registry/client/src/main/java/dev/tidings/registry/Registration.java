package dev.tidings.registry;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A request to register contracts. Either all of it happens, or none.
 *
 * @param files the text of each file, by its path in a contracts folder
 * @param borrowed the contracts among them that are only referred to, whose registered settings
 *     stay
 * @param override the reason for going ahead although versions are incompatible, or a contract's
 *     check is relaxed
 * @param dryRun whether only to say what would happen
 */
public record Registration(
    Map<String, String> files,
    List<String> borrowed,
    @Nullable String override,
    boolean dryRun) {
  /** Takes a missing list for an empty one. */
  public Registration {
    borrowed = List.copyOf(requireNonNullElse(borrowed, List.of()));
  }

  /**
   * Registers every version, with the files that it refers to and its contract's settings.
   *
   * @throws ContractException if any file is wrong
   */
  public static Registration of(Contracts contracts) {
    List<String> problems = contracts.problems();
    if (!problems.isEmpty()) {
      throw new ContractException(problems);
    }
    return of(contracts, contracts.names());
  }

  /**
   * Registers the named contracts, and the versions of others that they refer to.
   *
   * @throws ContractException if a name is unknown, or a file that is needed is wrong
   */
  public static Registration of(Contracts contracts, Collection<String> names) {
    Map<String, String> files = new TreeMap<>();
    for (String name : names) {
      if (!contracts.names().contains(name)) {
        throw new ContractException(
            "no contract is named " + name + "; there are " + contracts.names());
      }
      contracts
          .versions(name)
          .forEach(version ->
              files.putAll(contracts.get(new ContractId(name, version)).files()));
    }
    Collection<String> all = Contracts.of(files).names();
    all.forEach(name -> ContractFiles.addSettings(files, name, contracts.settings(name)));
    return new Registration(
        files, all.stream().filter(name -> !names.contains(name)).toList(), null, false);
  }

  /** The same with a reason to override the check, or with none if it is null. */
  public Registration overriding(@Nullable String reason) {
    return new Registration(files, borrowed, reason, dryRun);
  }

  /** The same, changing nothing. */
  public Registration asDryRun() {
    return new Registration(files, borrowed, override, true);
  }
}
