package dev.tidings.registry.server.schemas;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Mode;
import dev.tidings.contracts.Version;
import dev.tidings.contracts.compatibility.Comparison;
import dev.tidings.contracts.compatibility.Compatibility;
import dev.tidings.contracts.compatibility.Finding;
import dev.tidings.registry.ContractFiles;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Problem.Kind;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.State;
import dev.tidings.registry.server.store.Tables;
import dev.tidings.registry.server.store.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a registration would do to one contract, and what speaks against it. */
final class Proposal {
  /** Each version is compared with every other of its major. */
  private static final int MOST_IN_MAJOR = 250;

  private static final int LONGEST_DESCRIPTION = 300;

  private final String name;
  private final @Nullable ContractInfo registered;
  private final @Nullable String override;
  private final ContractSettings settings;
  private final SortedMap<Version, Schemas.Handle> added = new TreeMap<>();
  private final List<ContractId> unchanged = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final Map<Version, List<Version>> clashes = new HashMap<>();
  private boolean relaxes;

  Proposal(
      String name,
      Contracts offered,
      boolean borrowed,
      @Nullable ContractInfo registered,
      Schemas schemas,
      @Nullable String override) {
    this.name = name;
    this.registered = registered;
    this.override = override;
    TreeMap<Version, Schemas.Handle> all = new TreeMap<>();
    if (registered != null) {
      registered
          .versions()
          .forEach(version -> all.put(version.id().version(), schemas.handle(version)));
    }
    for (Version version : offered.versions(name)) {
      sort(Schemas.Handle.of(offered.get(new ContractId(name, version))), all.get(version));
    }
    all.putAll(added);
    // An old checkout must not take the settings back to what they once were.
    // Nor must another team, whose schemas only refer to this contract.
    boolean outdated =
        borrowed || (added.isEmpty() && !offered.versions(name).contains(all.lastKey()));
    this.settings = registered != null && outdated ? registered.settings() : offered.settings(name);
    if (registered != null) {
      checkSettings(registered.settings());
    }
    all.values().stream()
        .collect(Collectors.groupingBy(
            each -> each.id().version().major(), TreeMap::new, Collectors.toList()))
        .values()
        .forEach(major -> checkMajor(major, schemas));
  }

  private void sort(Schemas.Handle offered, Schemas.@Nullable Handle known) {
    ContractId id = offered.id();
    if (known == null) {
      added.put(id.version(), offered);
      Compatibility.warnings(offered.schema().get())
          .forEach(warning -> problems.add(Problem.warning(
              Kind.SUSPECT_KEYWORD, id, warning.location() + ": " + warning.message())));
    } else if (known.fingerprint().equals(offered.fingerprint())) {
      unchanged.add(id);
    } else {
      problems.add(
          Problem.error(
              Kind.DIFFERS,
              id,
              id + " is registered with other content (see "
                  + changedFiles(known.schema().get(), offered.schema().get())
                  + "). A version never changes, not even by an override: put the change in a new version"));
    }
  }

  private static String changedFiles(ContractSchema known, ContractSchema offered) {
    return offered.files().entrySet().stream()
        .filter(file -> {
          String before = known
              .files()
              .get(file.getKey().equals(offered.file()) ? known.file() : file.getKey());
          return before == null || !Json.parse(before).equals(Json.parse(file.getValue()));
        })
        .map(Map.Entry::getKey)
        .collect(Collectors.joining(", "));
  }

  private void checkSettings(ContractSettings before) {
    if (settings.mode() != before.mode()
        && settings.mode() != Mode.FULL
        && before.mode() != Mode.NONE) {
      relax(("compatibility from " + before.mode() + " to " + settings.mode())
          .toLowerCase(Locale.ROOT));
    }
    if (!settings.versionField().equals(before.versionField())) {
      relax("version-field to " + settings.versionField().orElse("none"));
    }
  }

  private void relax(String change) {
    relaxes = true;
    object(Problem.error(
        Kind.RELAXED,
        null,
        name + ": changing " + change
            + " alters which changes pass, so it needs an override with a reason"));
  }

  private void checkMajor(List<Schemas.Handle> versions, Schemas schemas) {
    if (settings.mode() == Mode.NONE) {
      return;
    }
    if (versions.size() > MOST_IN_MAJOR && versions.stream().anyMatch(this::isNew)) {
      throw new RegistryException.WrongCall(
          413,
          name + " would have more than " + MOST_IN_MAJOR
              + " versions in one major; start a new major");
    }
    for (int i = 0; i < versions.size(); i++) {
      for (Schemas.Handle old : versions.subList(0, i)) {
        Schemas.Handle next = versions.get(i);
        if (isNew(old) || isNew(next)) {
          Comparison comparison = schemas.compare(old, next, settings);
          if (!comparison.passes()) {
            clash(
                comparison, isNew(next) ? next.id() : old.id(), isNew(next) ? old.id() : next.id());
          }
        }
      }
    }
  }

  private boolean isNew(Schemas.Handle version) {
    return added.containsKey(version.id().version());
  }

  private void clash(Comparison comparison, ContractId newcomer, ContractId other) {
    List<Finding> failed = Stream.of(Mode.BACKWARD, Mode.FORWARD)
        .filter(direction -> settings.mode() == Mode.FULL || settings.mode() == direction)
        .map(direction -> direction == Mode.BACKWARD ? comparison.backward() : comparison.forward())
        .filter(finding -> !finding.isCompatible())
        .toList();
    JsonNode witness = failed.stream()
        .flatMap(finding -> finding.witness().stream())
        .findFirst()
        .orElse(null);
    clashes.computeIfAbsent(newcomer.version(), unused -> new ArrayList<>()).add(other.version());
    object(Problem.error(
            witness == null && !failed.isEmpty() ? Kind.UNDECIDED : Kind.INCOMPATIBLE,
            newcomer,
            comparison.describe())
        .shownBy(witness));
  }

  /** Adds a problem that an override sets aside. */
  private void object(Problem problem) {
    problems.add(override == null ? problem : problem.asWarning());
  }

  String name() {
    return name;
  }

  List<ContractId> added() {
    return added.values().stream().map(Schemas.Handle::id).toList();
  }

  List<ContractId> unchanged() {
    return unchanged;
  }

  List<Problem> problems() {
    return problems;
  }

  boolean reconfigures() {
    return registered != null && !registered.settings().equals(settings);
  }

  boolean changesAnything() {
    return !added.isEmpty() || reconfigures();
  }

  void apply(Tables tables, String actor) {
    tables.contracts().configure(name, settings);
    if (!settings.equals(registered == null ? ContractSettings.DEFAULT : registered.settings())) {
      String text = ContractFiles.text(settings).strip().replace("\n", "; ");
      tables.audit().add(actor, "configure", name, text);
      if (relaxes) {
        tables
            .audit()
            .add(actor, "override", name, override + " (relaxes the check to " + text + ")");
      }
    }
    added.forEach((version, handle) -> {
      ContractSchema schema = handle.schema().get();
      List<Version> against = clashes.get(version);
      String description =
          schema.shape().description().orElse(schema.root().json().path("title").stringValue(""));
      tables
          .contracts()
          .add(
              new ContractVersion(
                  handle.id(),
                  State.ACTIVE,
                  null,
                  handle.fingerprint(),
                  Text.shorten(description, LONGEST_DESCRIPTION),
                  tables.now(),
                  actor,
                  against == null ? null : override),
              schema.files());
      tables.audit().add(actor, "register", handle.id(), "");
      if (against != null) {
        tables
            .audit()
            .add(
                actor,
                "override",
                handle.id(),
                override + " (fails against "
                    + against.stream().map(Version::toString).collect(Collectors.joining(", "))
                    + ")");
      }
    });
  }
}
