package dev.tidings.conformance.upgrade;

import dev.tidings.Tidings;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.server.RegistryServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A registry with versions in every state, a service and an audit log. It must also take a new
 * version.
 */
record Registry(Storage storage) implements Format {
  /** How the registry's contents reach the current code. */
  enum Storage {
    SQLITE("Registry on SQLite"),
    POSTGRESQL("Registry on PostgreSQL"),
    EXPORT("Registry export");

    private final String title;

    Storage(String title) {
      this.title = title;
    }
  }

  private static final String CONTRACT = "shop.order";
  private static final List<String> VERSIONS = List.of("1.0", "1.1", "1.2");

  @Override
  public String name() {
    return storage.title;
  }

  @Override
  public List<String> store(Environment environment) throws IOException {
    try (RegistryServer server = start(environment, "registry")) {
      RegistryClient client = RegistryClient.at(server.url());
      VERSIONS.forEach(version -> client.register(contracts(version)));
      client.deprecate(id("1.0"), new Deprecation("too old", null, null));
      client.retire(id("1.0"));
      client.deprecate(id("1.1"), new Deprecation("old", id("1.2"), LocalDate.of(2040, 1, 1)));
      try (Tidings service = environment
          .bus()
          .contracts(contracts("1.2"))
          .set("registry.url", server.url().toString())
          .connect()) {
        service.topic(CONTRACT, CONTRACT + ":1.2");
        Environment.await(
            "the service has reported", () -> !client.whoUses(CONTRACT, null).isEmpty());
      }
      if (storage == Storage.EXPORT) {
        try (OutputStream file = Files.newOutputStream(export(environment))) {
          client.export(file);
        }
      }
      return describe(client);
    }
  }

  @Override
  public List<String> open(Environment environment) throws IOException {
    try (RegistryServer server =
        start(environment, storage == Storage.EXPORT ? "empty" : "registry")) {
      RegistryClient client = RegistryClient.at(server.url());
      if (storage == Storage.EXPORT) {
        client.importFrom(export(environment));
      }
      List<String> found = describe(client);
      // The stored fingerprint must still match, and the stored files must still compare.
      client.register(contracts("1.2"));
      client.register(contracts("1.3"));
      return found;
    }
  }

  private RegistryServer start(Environment environment, String folder) {
    RegistryServer.Builder server = RegistryServer.builder().port(0);
    return storage == Storage.POSTGRESQL
        ? server.database(environment.registryDatabase()).start()
        : server.data(environment.folder().resolve(folder + "-" + storage)).start();
  }

  private static Path export(Environment environment) {
    return environment.folder().resolve("registry.jsonl");
  }

  private static ContractId id(String version) {
    return ContractId.parse(CONTRACT + ":" + version);
  }

  private static Contracts contracts(String version) {
    String schema = """
        {"description": "Version %s", "type": "object", "required": ["total"],
         "properties": {"total": {"$ref": "../money.json"}}}
        """.formatted(version);
    return Contracts.of(Map.of(
        CONTRACT + "/" + version + ".json", schema, "money.json", "{\"type\": \"integer\"}"));
  }

  private static List<String> describe(RegistryClient client) {
    List<String> lines = new ArrayList<>();
    for (String number : VERSIONS) {
      ContractVersion version = client.version(id(number));
      Deprecation deprecation = version.deprecation();
      lines.add(line(
          version.id(),
          version.state(),
          deprecation == null ? "" : deprecation.describe(),
          version.fingerprint(),
          version.description(),
          version.registeredAt(),
          version.registeredBy(),
          new TreeMap<>(client.fetch(version.id()).files())));
      client
          .audit(version.id().toString(), null, 100)
          .forEach(
              entry -> lines.add(line(entry.at(), entry.actor(), entry.action(), entry.details())));
    }
    client
        .services(null)
        .forEach(service -> lines.add(line(
            service.service(),
            service.environment(),
            service.manifest().publishes().stream()
                .map(Manifest.Publication::topic)
                .toList(),
            service.manifest().schemas())));
    return lines;
  }

  private static String line(Object... parts) {
    return Arrays.toString(parts).replace('\n', ' ');
  }
}
