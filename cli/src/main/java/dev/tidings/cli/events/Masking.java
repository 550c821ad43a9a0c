package dev.tidings.cli.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.Metadata;
import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Sensitive;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The {@code --reveal} option, and the masking that it switches off. */
public final class Masking {
  private static final Set<String> OPEN = Set.of("public", "internal");

  /** A contract is broken if none of its versions loads, so nothing says what it marks. */
  private record Known(Set<String> versions, Sensitive sensitive, boolean broken) {}

  @Option(names = "--reveal", description = "Show the values that a schema marks as x-sensitive.")
  boolean reveal;

  private final Map<String, Known> byContract = new ConcurrentHashMap<>();

  /**
   * Returns a payload with its sensitive values masked. Empty if it has none, or they are to be
   * shown.
   */
  public Optional<String> mask(Metadata message, String payload, Contracts contracts) {
    if (reveal) {
      return Optional.empty();
    }
    String type = requireNonNullElse(message.type(), "");
    Known known = byContract.computeIfAbsent(
        contracts.names().contains(type) ? type : "", name -> load(contracts, name));
    // Its publisher says that something is sensitive, and only the schema could say what.
    if (!(known.versions().contains(String.valueOf(message.version()))
            && known.sensitive().exists())
        && !OPEN.contains(message.headers().getOrDefault("dataclassification", "public"))) {
      return Optional.of(Sensitive.MASK);
    }
    if (known.broken() || (message.type() == null && mayBeBrokenEnvelope(payload, contracts))) {
      return Optional.of(Sensitive.MASK);
    }
    if (!known.sensitive().exists()) {
      return Optional.empty();
    }
    try {
      JsonNode tree = Json.parse(payload);
      JsonNode masked = known.sensitive().mask(tree);
      return masked.equals(tree)
          ? Optional.empty()
          : Optional.of(new String(Json.write(masked), UTF_8));
    } catch (Json.Malformed e) {
      return Optional.of(Sensitive.MASK);
    }
  }

  /** Whether a body with no type still names a contract that has sensitive values. */
  private boolean mayBeBrokenEnvelope(String payload, Contracts contracts) {
    return contracts.names().stream()
        .filter(name -> payload.contains('"' + name + '"'))
        .anyMatch(name -> byContract
            .computeIfAbsent(name, unused -> load(contracts, name))
            .sensitive()
            .exists());
  }

  /** What one version marks is masked in all, so that a mark covers the messages from before it. */
  private static Known load(Contracts contracts, String name) {
    List<ContractSchema> schemas =
        name.isEmpty() ? List.of() : ContractsOption.loadable(contracts, name);
    return new Known(
        schemas.stream()
            .map(schema -> schema.id().version().toString())
            .collect(Collectors.toSet()),
        Sensitive.in(schemas),
        schemas.isEmpty() && !name.isEmpty());
  }
}
