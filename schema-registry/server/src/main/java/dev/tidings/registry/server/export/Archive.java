package dev.tidings.registry.server.export;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.registry.AuditEntry;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.RegistryJson;
import dev.tidings.registry.Report;
import dev.tidings.registry.State;
import dev.tidings.registry.server.services.Fleet;
import dev.tidings.registry.server.store.Instance;
import dev.tidings.registry.server.store.Tables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Everything in a registry, as JSON Lines. Each line is an object with one property, which names
 * its kind. The last line counts the others, so that a file that was cut short is noticed.
 */
public final class Archive {
  private static final String FORMAT = "tidings-registry/1";

  /** A contract's line. */
  public record Settings(String name, ContractSettings settings) {}

  /** A version's line. */
  public record Stored(ContractVersion version, Map<String, String> files) {}

  /** An instance's line. */
  public record Seen(Report report, Instant since, Instant lastSeen) {}

  private final Tables tables;
  private final Set<String> awaitingVersions = new HashSet<>();
  private long lines;
  private long versions;

  /** Makes one for a single export or import. */
  public Archive(Tables tables) {
    this.tables = tables;
  }

  /** Writes everything, and gives the number of lines. */
  public long write(OutputStream out) {
    line(out, "format", FORMAT);
    for (ContractInfo contract : tables.contracts().all()) {
      line(out, "contract", new Settings(contract.name(), contract.settings()));
      contract
          .versions()
          .forEach(version ->
              line(out, "version", new Stored(version, tables.contracts().files(version.id()))));
    }
    for (Instance each : tables.instances().all()) {
      Report report = new Report(
          each.environment(),
          tables.instances().manifest(each.digest()),
          each.id().equals(Instance.DECLARED) ? null : each.id(),
          each.stopped());
      line(out, "instance", new Seen(report, each.since(), each.lastSeen()));
    }
    tables.audit().forEach(entry -> line(out, "audit", entry));
    line(out, "end", lines);
    return lines;
  }

  private void line(OutputStream out, String kind, Object value) {
    try {
      out.write(RegistryJson.mapper().writeValueAsBytes(Map.of(kind, value)));
      out.write('\n');
      lines++;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Loads an export. Merging one into other contracts would be a way round the check, so there must
   * be none.
   */
  public AuditEntry read(BufferedReader in, String actor) {
    if (!tables.contracts().isEmpty()) {
      throw new RegistryException.Refused(
          "an export can be imported only into a registry that has no contracts", List.of());
    }
    boolean ended = false;
    int number = 0;
    for (Iterator<String> texts = in.lines().iterator(); texts.hasNext(); ) {
      String text = texts.next();
      number++;
      try {
        if (!text.isBlank()) {
          ended = take(Json.parse(text));
          lines++;
        }
      } catch (IllegalArgumentException | ContractException | Json.Malformed e) {
        throw new IllegalArgumentException(
            "nothing was imported: line " + number + ": " + e.getMessage(), e);
      }
    }
    if (!ended || !awaitingVersions.isEmpty()) {
      throw new IllegalArgumentException("nothing was imported: the export is cut short");
    }
    return tables.audit().add(actor, "import", "registry", versions + " versions");
  }

  /** Says whether the line was the last. */
  private boolean take(JsonNode line) {
    String kind =
        line.size() == 1 && line.isObject() ? line.propertyNames().iterator().next() : "";
    JsonNode value = line.path(kind);
    if (lines == 0) {
      require(
          kind.equals("format") && value.stringValue("").equals(FORMAT),
          "this is not an export in the format " + FORMAT);
      return false;
    }
    switch (kind) {
      case "contract" -> add(RegistryJson.read(value, Settings.class));
      case "version" -> add(RegistryJson.read(value, Stored.class));
      case "instance" -> add(RegistryJson.read(value, Seen.class));
      case "audit" -> tables.audit().append(RegistryJson.read(value, AuditEntry.class));
      case "end" ->
        require(
            value.asLong(-1) == lines,
            "the export had " + value + " lines before this one, and now has " + lines);
      default ->
        throw new IllegalArgumentException("it is no contract, version, instance, audit or end");
    }
    return kind.equals("end");
  }

  private void add(Settings contract) {
    require(ContractId.isName(contract.name()), "the contract's name is not legal");
    tables.contracts().configure(contract.name(), contract.settings());
    awaitingVersions.add(contract.name());
  }

  private void add(Stored stored) {
    ContractVersion version = stored.version();
    ContractId id = version.id();
    ContractSchema schema = Contracts.of(stored.files()).get(id);
    require(
        schema.fingerprint().equals(version.fingerprint()),
        "the files of " + id + " do not match its fingerprint");
    require(
        (version.state() == State.ACTIVE) == (version.deprecation() == null),
        "the state of " + id + " does not match its deprecation");
    require(tables.contracts().find(id.name()).isPresent(), id + " comes before its contract");
    require(tables.contracts().find(id).isEmpty(), id + " is there twice");
    tables.contracts().add(version, schema.files());
    awaitingVersions.remove(id.name());
    versions++;
  }

  private void add(Seen seen) {
    Report report = Fleet.checked(seen.report());
    String id = requireNonNullElse(report.instance(), Instance.DECLARED);
    String service = report.manifest().service();
    // Running services may have found the new registry first, with fresher news.
    if (tables.instances().of(service, report.environment()).stream()
        .noneMatch(each -> each.id().equals(id))) {
      tables
          .instances()
          .put(new Instance(
              service,
              report.environment(),
              id,
              tables.instances().keep(report.manifest()),
              seen.since(),
              seen.lastSeen(),
              report.stopping()));
    }
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
