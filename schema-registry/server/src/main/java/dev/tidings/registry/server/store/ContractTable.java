package dev.tidings.registry.server.store;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Version;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.RegistryJson;
import dev.tidings.registry.State;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Contracts, their versions, and the files of those. */
public final class ContractTable {
  private static final String VERSIONS =
      "SELECT contract, version, state, deprecation, fingerprint, description, registered_at, registered_by, override FROM versions";

  private final Handle sql;

  ContractTable(Handle sql) {
    this.sql = sql;
  }

  /** Every contract, by name. */
  public List<ContractInfo> all() {
    return assemble(sql.select("SELECT name, settings FROM contracts"), sql.select(VERSIONS));
  }

  /** One contract. */
  public Optional<ContractInfo> find(String name) {
    return assemble(
            sql.select("SELECT name, settings FROM contracts WHERE name = ?", name),
            sql.select(VERSIONS + " WHERE contract = ?", name))
        .stream()
        .findFirst();
  }

  /** One version. */
  public Optional<ContractVersion> find(ContractId id) {
    return sql.select(
            VERSIONS + " WHERE contract = ? AND version = ?",
            id.name(),
            id.version().toString())
        .map((row, unused) -> version(row))
        .findOne();
  }

  /** One contract, or else an error for the caller. */
  public ContractInfo get(String name) {
    return Optional.of(name)
        .filter(ContractId::isName)
        .flatMap(this::find)
        .orElseThrow(() ->
            new RegistryException.WrongCall(404, "no contract named " + name + " is registered"));
  }

  /** One version, or else an error for the caller. */
  public ContractVersion get(ContractId id) {
    return find(id)
        .orElseThrow(() -> new RegistryException.WrongCall(
            404,
            id + " is not registered; the versions are "
                + get(id.name()).versions().stream()
                    .map(each -> each.id().version())
                    .toList()));
  }

  /** Every version that is deprecated or retired. */
  public Map<ContractId, State> inactive() {
    return sql.select(VERSIONS + " WHERE state <> ?", State.ACTIVE.name())
        .map((row, unused) -> version(row))
        .collect(Collectors.toMap(ContractVersion::id, ContractVersion::state));
  }

  /** The contracts that have, in some version, a property whose name holds a word in lower case. */
  public Set<String> withField(String word) {
    return sql.select(
            "SELECT DISTINCT contract FROM versions WHERE fields LIKE ? ESCAPE '!'",
            "%" + Text.storable(word).replaceAll("[!%_]", "!$0") + "%")
        .mapTo(String.class)
        .set();
  }

  /** Whether nothing is registered. */
  public boolean isEmpty() {
    return sql.select("SELECT name FROM contracts LIMIT 1")
        .mapTo(String.class)
        .findOne()
        .isEmpty();
  }

  /** The files of a registered version. */
  public Map<String, String> files(ContractId id) {
    String json = sql.select(
            "SELECT files FROM version_files WHERE contract = ? AND version = ?",
            id.name(),
            id.version().toString())
        .mapTo(String.class)
        .one();
    return RegistryJson.mapper().readerForMapOf(String.class).readValue(json);
  }

  /** Adds a contract, or changes its settings. */
  public void configure(String name, ContractSettings settings) {
    sql.execute(
        "INSERT INTO contracts VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET settings = excluded.settings",
        name,
        RegistryJson.write(settings));
  }

  /** Adds a version to a contract that exists. */
  public void add(ContractVersion version, Map<String, String> files) {
    String name = version.id().name();
    String number = version.id().version().toString();
    sql.execute(
        "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        name,
        number,
        version.state().name(),
        json(version.deprecation()),
        version.fingerprint(),
        Text.storable(version.description()),
        version.registeredAt().toEpochMilli(),
        Text.storable(version.registeredBy()),
        version.override() == null ? null : Text.storable(version.override()),
        Text.storable(files.values().stream()
            .flatMap(text -> propertyNames(Json.parse(text)))
            .distinct()
            .collect(Collectors.joining(" "))
            .toLowerCase(Locale.ROOT)));
    sql.execute(
        "INSERT INTO version_files VALUES (?, ?, ?)", name, number, RegistryJson.write(files));
  }

  /** Moves a version to a state, and gives it as it then is. */
  public ContractVersion move(ContractId id, State state, @Nullable Deprecation deprecation) {
    sql.execute(
        "UPDATE versions SET state = ?, deprecation = ? WHERE contract = ? AND version = ?",
        state.name(),
        json(deprecation),
        id.name(),
        id.version().toString());
    return get(id);
  }

  private static Stream<String> propertyNames(JsonNode schema) {
    return Stream.concat(
        schema.path("properties").propertyNames().stream(),
        schema.valueStream().flatMap(ContractTable::propertyNames));
  }

  private static @Nullable String json(@Nullable Deprecation deprecation) {
    return deprecation == null ? null : RegistryJson.write(deprecation);
  }

  private static List<ContractInfo> assemble(Query contracts, Query versions) {
    Map<String, List<ContractVersion>> byName =
        versions.map((row, unused) -> version(row)).list().stream()
            .sorted(Comparator.comparing(each -> each.id().version()))
            .collect(Collectors.groupingBy(each -> each.id().name()));
    return contracts
        .map((row, unused) -> new ContractInfo(
            row.getString(1),
            RegistryJson.mapper().readValue(row.getString(2), ContractSettings.class),
            byName.getOrDefault(row.getString(1), List.of())))
        .list()
        .stream()
        .sorted(Comparator.comparing(ContractInfo::name))
        .toList();
  }

  private static ContractVersion version(ResultSet row) throws SQLException {
    String deprecation = row.getString(4);
    return new ContractVersion(
        new ContractId(row.getString(1), Version.parse(row.getString(2))),
        State.valueOf(row.getString(3)),
        deprecation == null
            ? null
            : RegistryJson.mapper().readValue(deprecation, Deprecation.class),
        row.getString(5),
        row.getString(6),
        Instant.ofEpochMilli(row.getLong(7)),
        row.getString(8),
        row.getString(9));
  }
}
