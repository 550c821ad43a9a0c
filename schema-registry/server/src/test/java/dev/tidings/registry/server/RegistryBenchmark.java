package dev.tidings.registry.server;

import static dev.tidings.registry.server.Service.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.conformance.database.Postgres;
import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.Report;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Times a registry of 10,000 versions and 500 services over HTTP, on each database that is named:
 * {@code sqlite} or {@code postgresql}. The first run builds the data through the API, and keeps it
 * as an export in {@code target}. The system property {@code services} scales it.
 */
public final class RegistryBenchmark {
  private static final int SERVICES = Integer.getInteger("services", 500);
  private static final int CONTRACTS = 2 * SERVICES;
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private RegistryBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path export = Path.of("target", "benchmark-" + SERVICES + ".jsonl");
    if (!Files.exists(export)) {
      prepare(export);
    }
    for (String database : arguments) {
      measure(
          database,
          switch (database) {
            case "sqlite" -> newFolder();
            case "postgresql" -> Postgres.newDatabase();
            default ->
              throw new IllegalArgumentException("the databases are sqlite and postgresql");
          },
          export);
    }
  }

  private static String newFolder() throws IOException {
    return Files.createTempDirectory(Path.of("target"), "benchmark").toString();
  }

  private static String name(int contract) {
    return "area" + contract % CONTRACTS % 50 + ".event" + contract % CONTRACTS;
  }

  /** Twenty fields, and one more with each minor version. */
  private static String schema(int minor) {
    List<String> kinds = List.of(
        "{\"type\": \"string\", \"maxLength\": 80}",
        "{\"type\": \"integer\", \"minimum\": 0}",
        "{\"enum\": [\"a\", \"b\"]}",
        "{\"type\": \"array\", \"items\": {\"type\": \"string\", \"format\": \"date-time\"}}");
    return IntStream.range(0, 20 + minor)
        .mapToObj(i -> "\"field" + i + "\": " + kinds.get(i % kinds.size()))
        .collect(Collectors.joining(
            ", ",
            "{\"description\": \"Something happened.\", \"type\": \"object\", \"required\": [\"field0\"], \"properties\": {",
            "}}"));
  }

  /** Each service publishes two contracts and reads ten. */
  private static Manifest manifest(int number, int minor) {
    Random random = new Random(number);
    Service service = service("service" + number);
    IntStream.of(2 * number, 2 * number + 1)
        .forEach(i -> service.publishes(name(i) + ".*", name(i) + ":2." + minor));
    random
        .ints(10, 0, CONTRACTS)
        .forEach(i -> service.reads(name(i) + ".#", name(i) + ":2." + random.nextInt(4)));
    return service.manifest();
  }

  private static void prepare(Path export) throws IOException {
    try (RegistryServer server = OnEachDatabase.on(newFolder()).start()) {
      RegistryClient registry = RegistryClient.at(server.url());
      for (int i = 0; i < CONTRACTS; i++) {
        Map<String, String> files = new HashMap<>();
        for (int version = 0; version < 10; version++) {
          files.put(
              name(i) + "/" + (1 + version / 5) + "." + version % 5 + ".json", schema(version % 5));
        }
        registry.register(new Registration(files, List.of(), null, false));
        registry.deprecate(ContractId.parse(name(i) + ":2.0"), new Deprecation("old", null, null));
      }
      IntStream.range(0, SERVICES)
          .forEach(i -> registry.report(new Report("prod", manifest(i, 3), "a", false)));
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      registry.export(all);
      Files.write(export, all.toByteArray());
    }
  }

  private static void measure(String database, String storage, Path export) throws IOException {
    try (RegistryServer server = OnEachDatabase.on(storage).start()) {
      RegistryClient registry = RegistryClient.at(server.url());
      long start = System.nanoTime();
      System.out.printf(
          "%n%s: imported %s in %.1f s%n",
          database, registry.importFrom(export).details(), (System.nanoTime() - start) / 1e9);
      System.out.printf(
          "%-22s %6s %8s %8s %8s %8s%n",
          "milliseconds", "calls", "first", "median", "p99", "worst");
      // Each call asks about another contract or service, so none finds its answer remembered.
      time("version", CONTRACTS, i -> registry.version(ContractId.parse(name(i) + ":1.2")));
      time("version's files", CONTRACTS, i -> registry.fetch(ContractId.parse(name(i) + ":1.3")));
      time("contract", CONTRACTS, i -> registry.contract(name(i)));
      time("who-uses", SERVICES, i -> registry.whoUses(name(i), null));
      time(
          "heartbeat",
          SERVICES,
          i -> registry.report(new Report("prod", manifest(i, 3), "a", false)));
      time(
          "can-deploy",
          SERVICES / 5,
          i -> assertThat(registry.canDeploy(manifest(i, 4), "prod").deployable())
              .isTrue());
      page(server, "catalogue", i -> "/?page=" + (1 + i % 20));
      page(server, "search", i -> "/?q=field2+event" + i);
      page(server, "contract", i -> "/contracts/" + name(i));
      page(server, "diff", i -> "/contracts/" + name(i) + "/diff?from=1.0&to=1.4");
      page(server, "services", i -> "/services?page=" + (1 + i % 10));
      page(server, "service", i -> "/service?name=service" + (SERVICES / 2 + i) % SERVICES);
      page(server, "map", i -> "/map");
      page(server, "map of a channel", i -> "/map?channel=area" + i);
      page(server, "audit log", i -> "/audit?subject=" + (i % 2 == 0 ? "" : name(i)));
    }
  }

  private static void page(RegistryServer server, String label, Function<Integer, String> path) {
    time(
        "page: " + label,
        30,
        i -> assertThat(HTTP.sendAsync(
                    HttpRequest.newBuilder(server.url().resolve(path.apply(i))).build(),
                    BodyHandlers.ofString())
                .join()
                .statusCode())
            .isEqualTo(200));
  }

  /** The first call, which loads classes, is shown by itself and left out of the other columns. */
  private static void time(String label, int calls, IntConsumer call) {
    double[] millis = new double[calls];
    for (int i = 0; i < calls; i++) {
      long start = System.nanoTime();
      call.accept(i);
      millis[i] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(millis, 1, calls);
    System.out.printf(
        "%-22s %6d %8.1f %8.1f %8.1f %8.1f%n",
        label, calls, millis[0], millis[calls / 2], millis[calls * 99 / 100], millis[calls - 1]);
  }
}
