package dev.tidings.registry.server.api;

import static dev.tidings.registry.server.api.Requests.body;
import static dev.tidings.registry.server.api.Requests.id;
import static dev.tidings.registry.server.api.Requests.optional;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;
import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Version;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.AuditEntry;
import dev.tidings.registry.ContractFiles;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.DeployCheck;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryJson;
import dev.tidings.registry.Report;
import dev.tidings.registry.Role;
import dev.tidings.registry.Usage;
import dev.tidings.registry.server.export.Archive;
import dev.tidings.registry.server.export.AsyncApi;
import dev.tidings.registry.server.schemas.Registrar;
import dev.tidings.registry.server.services.DeployGate;
import dev.tidings.registry.server.services.Fleet;
import dev.tidings.registry.server.services.Lifecycle;
import dev.tidings.registry.server.services.Manifests;
import dev.tidings.registry.server.services.Standing;
import dev.tidings.registry.server.services.Users;
import dev.tidings.registry.server.store.Database;
import dev.tidings.registry.server.store.Tables;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The routes under {@code /api}. */
public final class Api {
  private static final String VERSION = "/contracts/{name}/versions/{version}";
  private static final long LARGEST_IMPORT = 512L << 20;

  private interface Action {
    Object answer(Context request, String actor) throws IOException;
  }

  private final Registry registry;
  private final Database database;
  private final Fleet fleet;
  private final RoutesConfig routes;

  /** Makes one that will add its routes to these. */
  public Api(Registry registry, RoutesConfig routes) {
    this.registry = registry;
    this.database = registry.database();
    this.fleet = registry.fleet();
    this.routes = routes;
  }

  /** Adds the routes. */
  public void install() {
    Registrar registrar = new Registrar(database, registry.schemas());
    Lifecycle lifecycle = registry.lifecycle();
    route(
        POST,
        "/registrations",
        Role.WRITE,
        (request, actor) -> registrar.register(body(request, Registration.class), actor));
    read("/contracts", (request, tables) -> tables.contracts().all());
    read(
        "/contracts/{name}",
        (request, tables) -> tables.contracts().get(request.pathParam("name")));
    read("/contracts/{name}/users", this::users);
    read(VERSION, (request, tables) -> tables.contracts().get(id(request)));
    read(VERSION + "/files", Api::files);
    route(
        PUT,
        VERSION + "/deprecation",
        Role.WRITE,
        (request, actor) ->
            lifecycle.deprecate(id(request), body(request, Deprecation.class), actor));
    route(
        DELETE,
        VERSION + "/deprecation",
        Role.WRITE,
        (request, actor) -> lifecycle.undeprecate(id(request), actor));
    route(
        PUT,
        VERSION + "/retirement",
        Role.WRITE,
        (request, actor) -> lifecycle.retire(id(request), actor));

    route(
        POST,
        "/reports",
        Role.REPORT,
        (request, actor) -> fleet.report(body(request, Report.class), actor));
    read(
        "/services",
        (request, tables) -> fleet.deployments(tables, optional(request, "environment")));
    route(
        DELETE,
        "/services",
        Role.WRITE,
        (request, actor) -> fleet.remove(
            Requests.required(request, "service"), optional(request, "environment"), actor));
    route(
        POST,
        "/can-deploy",
        Role.READ,
        (request, actor) ->
            canDeploy(body(request, Manifest.class), optional(request, "environment")));
    route(
        POST,
        "/version-checks",
        Role.READ,
        (request, actor) -> checkVersions(body(request, Manifest.class)));

    read(
        "/audit",
        (request, tables) -> tables
            .audit()
            .page(
                optional(request, "subject"),
                Requests.number(request, "before", Long.MAX_VALUE, Long.MAX_VALUE),
                (int) Requests.number(request, "limit", 100, 1_000)));
    route(
        GET,
        "/asyncapi",
        Role.READ,
        (request, actor) ->
            asyncApi(optional(request, "service"), optional(request, "environment")));
    route(POST, "/import", Role.WRITE, this::importAll);
    routes.get("/api/export", this::exportAll);
    routes.get("/api/health", request -> {
      database.read(tables -> tables.contracts().isEmpty());
      send(request, Map.of("status", "up"));
    });
    routes.get(
        "/api/openapi.yaml",
        request -> request
            .contentType("application/yaml")
            .result(requireNonNull(
                Api.class.getResourceAsStream("/dev/tidings/registry/server/openapi.yaml"))));
  }

  /** Answers with JSON. */
  public static void send(Context request, Object answer) {
    request.contentType("application/json").result(RegistryJson.mapper().writeValueAsBytes(answer));
  }

  private void route(HandlerType method, String path, Role role, Action action) {
    routes.addHttpHandler(
        method,
        "/api" + path,
        request -> send(
            request,
            action.answer(request, registry.guard().require(request, role).name())));
  }

  private void read(String path, BiFunction<Context, Tables, Object> query) {
    route(
        GET,
        path,
        Role.READ,
        (request, actor) -> database.read(tables -> query.apply(request, tables)));
  }

  private static ContractFiles files(Context request, Tables tables) {
    ContractId id = tables.contracts().get(id(request)).id();
    return ContractFiles.of(
        id.name(),
        tables.contracts().get(id.name()).settings(),
        tables.contracts().files(id));
  }

  private List<Usage> users(Context request, Tables tables) {
    String name = request.pathParam("name");
    Optional<ContractId> only = Optional.ofNullable(optional(request, "version"))
        .map(version -> new ContractId(name, Version.parse(version)));
    List<Usage> uses =
        Users.of(name, fleet.deployments(tables, optional(request, "environment"))).stream()
            .filter(use -> only.map(use.contract()::equals).orElse(true))
            .toList();
    if (uses.isEmpty()) {
      // A misspelt name must not pass for a contract that nobody uses.
      only.ifPresentOrElse(tables.contracts()::get, () -> tables.contracts().get(name));
    }
    return uses;
  }

  private DeployCheck canDeploy(Manifest manifest, @Nullable String environment) {
    return database
        .read(tables -> new DeployGate(manifest, fleet.deployments(tables, null), tables))
        .check(registry.schemas(), environment);
  }

  private List<Problem> checkVersions(Manifest manifest) {
    return database.read(tables -> Standing.of(Manifests.normalize(manifest), tables));
  }

  private JsonNode asyncApi(@Nullable String service, @Nullable String environment) {
    record Snapshot(
        List<ContractInfo> contracts, List<Deployment> deployments, List<AuditEntry> newest) {}
    Snapshot now = database.read(tables -> new Snapshot(
        tables.contracts().all(),
        service == null
            ? fleet.deployments(tables, environment)
            : Fleet.only(service, environment, fleet.deployments(tables, null)),
        tables.audit().page(null, Long.MAX_VALUE, 1)));
    return new AsyncApi(now.contracts(), registry.schemas())
        .describe(
            service,
            now.deployments(),
            now.newest().isEmpty() ? 0 : now.newest().get(0).id());
  }

  // Exports and imports pass through a file, so that a slow caller holds no transaction open.

  private void exportAll(Context request) throws IOException {
    registry.guard().require(request, Role.READ);
    Path file = Files.createTempFile("tidings-export", ".jsonl");
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
        database.read(tables -> new Archive(tables).write(out));
      }
      request
          .contentType("application/x-ndjson")
          .header("Content-Disposition", "attachment; filename=registry.jsonl");
      Files.copy(file, request.outputStream());
    } finally {
      Files.delete(file);
    }
  }

  private AuditEntry importAll(Context request, String actor) throws IOException {
    Path file = Files.createTempFile("tidings-import", ".jsonl");
    try {
      try (OutputStream out = Files.newOutputStream(file)) {
        Requests.copyBody(request, out, LARGEST_IMPORT);
      }
      try (BufferedReader in = Files.newBufferedReader(file)) {
        return database.write(tables -> new Archive(tables).read(in, actor));
      }
    } finally {
      Files.delete(file);
    }
  }
}
