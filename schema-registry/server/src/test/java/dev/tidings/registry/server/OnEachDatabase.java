package dev.tidings.registry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidings.conformance.database.Postgres;
import dev.tidings.contracts.ContractId;
import dev.tidings.registry.AuditEntry;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass on SQLite and on PostgreSQL, with a new registry. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"SQLite", "PostgreSQL"})
abstract class OnEachDatabase {
  static final String ORDER = """
      {"description": "An order.", "type": "object", "required": ["id", "status"],
       "properties": {"id": {"type": "string"}, "status": {"enum": ["new", "paid"]}}}""";
  static final String ORDER_WITH_NOTE =
      ORDER.replace("\"id\": {", "\"note\": {\"type\": \"string\"}, \"id\": {");
  static final String ORDER_WITH_REFUNDS = ORDER.replace("\"paid\"", "\"paid\", \"refunded\"");

  @Parameter
  String database;

  @TempDir
  Path folder;

  final TestClock clock = new TestClock();
  private final List<RegistryServer> servers = new ArrayList<>();
  String storage;
  RegistryClient registry;

  @BeforeEach
  void start() throws Exception {
    storage = newStorage();
    registry = serve(storage);
  }

  @AfterEach
  void stop() {
    servers.forEach(RegistryServer::close);
  }

  /** A folder or a JDBC URL. */
  String newStorage() throws Exception {
    return database.equals("SQLite")
        ? Files.createTempDirectory(folder, "data ?#% ").toString()
        : Postgres.newDatabase();
  }

  RegistryClient serve(String storage) {
    RegistryServer server = on(storage).clock(clock).start();
    servers.add(server);
    return RegistryClient.at(server.url());
  }

  static RegistryServer.Builder on(String storage) {
    RegistryServer.Builder builder = RegistryServer.builder().port(0);
    return storage.startsWith("jdbc:") ? builder.database(storage) : builder.data(Path.of(storage));
  }

  /** Paths and texts, in turn. */
  static Registration files(String... pairs) {
    Map<String, String> files = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      files.put(pairs[i], pairs[i + 1]);
    }
    return new Registration(files, List.of(), null, false);
  }

  static ContractId id(String text) {
    return ContractId.parse(text);
  }

  static List<Problem> refusal(Runnable call) {
    RegistryException.Refused refused =
        catchThrowableOfType(RegistryException.Refused.class, call::run);
    assertThat(refused).as("a refusal").isNotNull();
    return refused.problems();
  }

  static void assertWrong(int status, String message, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            RegistryException.WrongCall.class,
            wrong -> assertThat(wrong.status()).isEqualTo(status))
        .hasMessageContaining(message);
  }

  /** The audit log, oldest first. */
  List<String> log() {
    return registry.audit(null, null, 1_000).stream()
        .sorted(Comparator.comparing(AuditEntry::id))
        .map(entry -> (entry.action() + " " + entry.subject() + " " + entry.details()).strip())
        .toList();
  }
}
