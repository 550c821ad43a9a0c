package dev.tidings.maven;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Contract;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.server.RegistryServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs real Maven, with a local repository of its own, so that nothing is installed in the
 * developer's.
 */
class MavenTest {
  private static final String VERSION = System.getProperty("project.version");

  @TempDir
  static Path repository;

  private Sandbox module;

  @BeforeAll
  static void fillRepository() throws Exception {
    Path shared = Path.of(System.getProperty("local.repository"));
    link(shared, repository, "dev");
    link(shared.resolve("dev"), repository.resolve("dev"), "tidings");
    install("tidings-parent", "../..", null);
    install("tidings-contracts", "../../contracts", Contracts.class);
    install("tidings-core-api", "../../core-api", Contract.class);
    install("tidings-registry-client", "../../schema-registry/client", RegistryClient.class);
    install("tidings-maven-plugin", ".", CheckMojo.class);
  }

  /** JUnit would warn of each link that it has to delete. */
  @AfterAll
  static void unlink() throws IOException {
    try (Stream<Path> entries = Files.walk(repository, 2)) {
      for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
        Files.delete(link);
      }
    }
  }

  private static void link(Path from, Path to, String except) throws IOException {
    Files.createDirectories(to);
    for (String name : Objects.requireNonNullElse(from.toFile().list(), new String[0])) {
      if (!name.equals(except)) {
        Files.createSymbolicLink(to.resolve(name), from.resolve(name));
      }
    }
  }

  private static void install(String artifact, String source, Class<?> member) throws Exception {
    Path folder =
        Files.createDirectories(repository.resolve("dev/tidings/" + artifact + "/" + VERSION));
    Files.copy(Path.of(source, "pom.xml"), folder.resolve(artifact + "-" + VERSION + ".pom"));
    if (member != null) {
      Path built =
          Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
      Path jar = folder.resolve(artifact + "-" + VERSION + ".jar");
      if (Files.isDirectory(built)) {
        Sandbox.jar(built, jar);
      } else {
        Files.copy(built, jar);
      }
    }
  }

  @BeforeEach
  void setUp(@TempDir Path folder) {
    module = new Sandbox(folder.resolve("my shop"));
  }

  private void pom(String goals, String configuration) throws IOException {
    Sandbox.write(module.root().resolve("pom.xml"), """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
          <properties><maven.compiler.release>17</maven.compiler.release></properties>
          <dependencies>
            <dependency><groupId>dev.tidings</groupId><artifactId>tidings-core-api</artifactId><version>%1$s</version></dependency>
          </dependencies>
          <build><plugins>
            <plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
            <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
            <plugin>
              <groupId>dev.tidings</groupId><artifactId>tidings-maven-plugin</artifactId><version>%1$s</version>
              <configuration>%3$s</configuration>
              <executions><execution><goals>%2$s</goals></execution></executions>
            </plugin>
          </plugins></build>
        </project>
        """.formatted(VERSION, goals, configuration));
  }

  private String maven(int expectedStatus, boolean onCi, String... goals) throws Exception {
    Path log = module.root().resolve("build.log");
    List<String> command = new ArrayList<>(List.of(
        Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
        "-B",
        "-Dmaven.repo.local=" + repository));
    command.addAll(List.of(goals));
    ProcessBuilder builder = new ProcessBuilder(command)
        .directory(module.root().toFile())
        .redirectErrorStream(true)
        .redirectOutput(log.toFile());
    builder
        .environment()
        .keySet()
        .removeAll(Set.of(
            "MAVEN_PROJECTBASEDIR",
            "MAVEN_BASEDIR",
            "MAVEN_CMD_LINE_ARGS",
            "TIDINGS_REGISTRY_URL"));
    builder.environment().put("CI", String.valueOf(onCi));
    builder
        .environment()
        .merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC", String::concat);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    String output = Files.readString(log);
    assertThat(process.exitValue()).as(output).isEqualTo(expectedStatus);
    return output;
  }

  @Test
  void generatesChecksAndDescribesAService() throws Exception {
    pom(
        "<goal>generate</goal><goal>check</goal><goal>manifest</goal>",
        "<packageName>shop</packageName><keys><key>order.placed=id</key></keys>");
    String schema =
        "{\"type\": \"object\", \"properties\": {\"id\": {\"type\": \"string\"}}, \"required\": [\"id\"]}";
    module.schema("order.placed/1.0.json", schema);
    module.schema("order.placed/2.0.json", schema.replace("string", "integer"));
    Sandbox.write(
        module.contracts().resolveSibling("tidings.properties"),
        "\uFEFFtidings.service = billing \r\n");
    module.app("""
        @Subscriber(group = "billing", ordered = true) public static class Billing {
          @Subscribe void on(OrderPlacedV2 order) {}
          @Upcast OrderPlacedV2 up(OrderPlacedV1 old) { return new OrderPlacedV2(Long.parseLong(old.id())); }
        }
        """);

    assertThat(maven(0, false, "process-classes"))
        .contains("[WARNING] order.placed:1.0 is not released");

    Manifest manifest = Json.mapper()
        .readValue(module.root().resolve("target/tidings-manifest.json"), Manifest.class);
    assertThat(manifest.service()).isEqualTo("billing");
    assertThat(manifest.upcasts())
        .containsExactly(new Manifest.Upcasting("order.placed", "1.0", "2.0"));
    assertThat(manifest.subscribes())
        .extracting(Manifest.Interest::group)
        .containsExactly("billing");
  }

  @Test
  void draftsReleasesAndThenGuardsAContract() throws Exception {
    pom("<goal>check</goal>", "");
    module.app(
        "@Contract(name = \"order.placed\", version = \"1.0\") public record Order(String id, int count) {}");

    assertThat(maven(0, false, "tidings:draft", "tidings:release", "tidings:check"))
        .contains("Released order.placed:1.0");

    String drafted = Files.readString(module.contracts().resolve("order.placed/1.0.json"));
    module.schema("order.placed/1.1.json", drafted);
    module.schema("order.placed/1.0.json", drafted.replace("integer", "string"));
    assertThat(maven(1, true, "process-classes"))
        .contains(
            "4 problems",
            "1.0 -> 1.1: fails",
            "1.0.json was edited",
            "order.placed:1.1 is not released",
            "Order.count");
  }

  @Test
  void fetchesRegistersAndHeedsTheLifecycle(@TempDir Path data) throws Exception {
    String schema =
        "{\"type\": \"object\", \"properties\": {\"id\": {\"type\": \"string\"}}, \"required\": [\"id\"]}";
    ContractId theirs = ContractId.parse("order.placed:1.0");
    ContractId ours = ContractId.parse("invoice.sent:1.0");
    module.schema("invoice.sent/1.0.json", schema);
    module.app("""
        @Subscriber(group = "billing") public static class Billing { @Subscribe void on(OrderPlacedV1 order) {} }
        @Publisher public interface Invoices { void send(InvoiceSentV1 invoice); }
        """);
    try (RegistryServer server = RegistryServer.builder().data(data).port(0).start()) {
      RegistryClient registry = RegistryClient.at(server.url());
      registry.register(Contracts.of(Map.of("order.placed/1.0.json", schema)));
      registry.deprecate(theirs, new Deprecation("it has no total", null, null));
      pom(
          "<goal>fetch</goal><goal>generate</goal><goal>check</goal>",
          "<packageName>shop</packageName><fetch><contract>order.placed</contract></fetch><registryUrl>"
              + server.url() + "</registryUrl>");

      assertThat(maven(0, false, "tidings:register", "process-classes", "tidings:can-deploy"))
          .containsSubsequence(
              "Registered invoice.sent:1.0",
              "[WARNING] shop reads order.placed:1.0, which is deprecated: it has no total",
              "Contracts are in order",
              "shop can be deployed");
      assertThat(module.classes().resolve("contracts/order.placed/1.0.json")).exists();

      registry.deprecate(ours, new Deprecation("nobody wants invoices", null, null));
      registry.retire(ours);
      for (String goal : List.of("tidings:check", "tidings:can-deploy")) {
        assertThat(maven(1, false, goal))
            .contains("1 problem", "shop publishes invoice.sent:1.0, which is retired");
      }
    }

    assertThat(maven(0, false, "process-classes"))
        .contains("Using what was fetched before", "were not looked for");
  }
}
