package dev.tidings.registry;

import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Version;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A registered contract.
 *
 * @param name its name
 * @param settings its {@code contract.properties}
 * @param versions all its versions, oldest first; never empty
 */
public record ContractInfo(String name, ContractSettings settings, List<ContractVersion> versions) {
  /** The highest version that is active; failing that, deprecated; failing that, retired. */
  public ContractVersion latest() {
    return Collections.max(
        versions,
        Comparator.comparing(ContractVersion::state)
            .reversed()
            .thenComparing(each -> each.id().version()));
  }

  /** One of its versions. */
  public Optional<ContractVersion> find(Version version) {
    return versions.stream().filter(each -> each.id().version().equals(version)).findFirst();
  }
}
