package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides whether versions of a contract can read each other's messages. The same schemas always
 * give the same result, in bounded work and memory, and any thread may call these methods.
 */
public final class Compatibility {
  private Compatibility() {}

  /** Compares two versions both ways, even if their majors differ. */
  public static Comparison compare(
      ContractSchema old, ContractSchema next, ContractSettings settings) {
    return new Comparison(
        next.id().name(),
        old.id().version(),
        next.id().version(),
        settings.mode(),
        canRead(old, next, settings),
        canRead(next, old, settings),
        Renames.between(old.root(), next.root(), settings.acceptedRenames()),
        Stream.concat(warnings(old).stream(), warnings(next).stream())
            .distinct()
            .toList());
  }

  /**
   * Whether the reader accepts every message that the writer may send. For a contract with a
   * version field, use the form that takes its settings.
   */
  public static Finding canRead(ContractSchema writer, ContractSchema reader) {
    return canRead(writer, reader, ContractSettings.DEFAULT);
  }

  /** The same, leaving out the version field that the settings name. */
  public static Finding canRead(
      ContractSchema writer, ContractSchema reader, ContractSettings settings) {
    return Decision.decide(writer, reader, settings);
  }

  /**
   * Checks every contract, in the order of their names.
   *
   * @throws dev.tidings.contracts.ContractException if a file cannot be loaded
   */
  public static List<Comparison> check(Contracts contracts) {
    return contracts.names().stream()
        .flatMap(name -> check(contracts, name).stream())
        .toList();
  }

  /**
   * Compares each version of one contract with every earlier version of its major.
   *
   * @throws dev.tidings.contracts.ContractException if a file cannot be loaded
   */
  public static List<Comparison> check(Contracts contracts, String name) {
    ContractSettings settings = contracts.settings(name);
    List<ContractSchema> earlier = new ArrayList<>();
    List<Comparison> comparisons = new ArrayList<>();
    for (Version version : contracts.versions(name)) {
      ContractSchema next = contracts.get(new ContractId(name, version));
      earlier.removeIf(old -> old.id().version().major() != version.major());
      earlier.forEach(old -> comparisons.add(compare(old, next, settings)));
      earlier.add(next);
    }
    return List.copyOf(comparisons);
  }

  /** The keywords of a schema that seem misspelt, or that its draft ignores. */
  public static List<Warning> warnings(ContractSchema schema) {
    return Warnings.of(schema.root());
  }
}
