package dev.tidings.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.Json;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.server.RegistryServer;
import dev.tidings.tck.rig.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryTest {
  private static final String STATES = """
      {"type": "object", "required": ["state"], "properties": {"state": {"enum": [%s]}}}
      """;

  @TempDir
  Path folder;

  private RegistryServer server;

  @BeforeEach
  void start() throws IOException {
    server = RegistryServer.builder().data(folder.resolve("data")).port(0).start();
    schema("1.0", "\"sent\"");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void schema(String version, String states) throws IOException {
    Run.write(folder, "contracts/parcel/" + version + ".json", STATES.formatted(states));
  }

  private Run call(String words, Object... more) {
    return Run.of(
        words,
        Stream.concat(Stream.of(more), Stream.of("--registry", server.url())).toArray());
  }

  private Run register(Object... more) {
    return call(
        "register",
        Stream.concat(Stream.of(folder.resolve("contracts")), Stream.of(more)).toArray());
  }

  private void deployReader() {
    call("services report - --environment prod").input("""
        {"service": "tracker", "subscribes": [
          {"topic": "parcel", "group": "tracker", "contract": "parcel", "version": "1.0", "handler": "on"}]}
        """).exits(0);
  }

  @Test
  void aBreakingVersionNeedsAReasonAndCanDeployNamesWhoBreaks() throws IOException {
    assertThat(register("--dry-run").exits(0).out()).contains("Would register parcel:1.0");
    assertThat(register("--json").exits(0).each("/added/0")).containsExactly("parcel:1.0");
    deployReader();
    schema("1.1", "\"sent\", \"lost\"");

    assertThat(register("--json").exits(1).each("/problems/0/witness/state"))
        .containsExactly("lost");
    register("--override", "https://wiki.example/lost").exits(0);
    assertThat(call("registry audit parcel:1.1").exits(0).out())
        .contains("override", "wiki.example");

    String writer =
        "{\"service\": \"depot\", \"publishes\": [{\"topic\": \"parcel\", \"contract\": \"parcel\", \"version\": \"%s\"}]}";
    assertThat(call("can-deploy -").input(writer.formatted("1.1")).exits(1).out())
        .contains("tracker", "lost", "depot cannot be deployed");
    assertThat(
            call("can-deploy - --json").input(writer.formatted("1.0")).exits(0).each("/deployable"))
        .containsExactly("true");
    assertThat(call("can-deploy -")
            .input(writer.replace("publishes", "publish"))
            .exits(2)
            .err())
        .contains("standard input is not a manifest", "$.publish");
  }

  @Test
  void aVersionIsRetiredOnceItIsDeprecatedAndUnused() throws IOException {
    schema("2.0", "\"SENT\"");
    register().exits(0);
    deployReader();

    assertThat(call("deprecate parcel:1.0 --reason old --successor 2.0 --sunset 2040-01-31")
            .exits(0)
            .out())
        .contains("use parcel:2.0", "2040-01-31");
    assertThat(call("who-uses parcel --json").exits(0).each("/service")).containsExactly("tracker");
    assertThat(call("who-uses parcel --environment prd").exits(2).err()).contains("[prod]");
    call("who-uses parcels").exits(2);
    assertThat(call("asyncapi tracker --json").exits(0).each("/asyncapi"))
        .singleElement()
        .asString()
        .startsWith("3.");
    assertThat(call("retire parcel:1.0").exits(1).err()).contains("tracker");

    assertThat(call("services list").exits(0).out()).contains("tracker (prod)");
    call("services remove tracker").exits(0);
    call("who-uses parcel:1.0").exits(1);
    call("retire parcel:1.0").exits(0);
    assertThat(call("contracts").exits(0).lines()).containsExactly("parcel  1.0 (retired), 2.0");
    call("deprecate parcel:1.0 --undo").exits(0);
    assertThat(call("contracts parcel --json").exits(0).each("/state"))
        .containsExactly("active", "active");
  }

  @Test
  void anExportFillsAServerThatNeedsTokens() throws IOException {
    register().exits(0);
    Path export = folder.resolve("export.jsonl");
    call("registry export", export).exits(0);
    assertThat(call("registry export").exits(0).out()).isEqualTo(Files.readString(export));
    assertThat(call("registry export", export).exits(2).err()).contains("exists");
    call("registry import", export).exits(1);

    String secret = "sixteen-or-more-characters";
    Path tokens = Run.write(folder, "tokens", "\uFEFFci write " + secret + "\r\n");
    String url;
    try (ChildProcess serve = ProcessTest.tidings(
            "registry",
            "serve",
            "--port",
            "0",
            "--json",
            "--tokens-file",
            tokens.toString(),
            "--data",
            folder.resolve("copy").toString())
        .start()) {
      url = Json.parse(serve.awaitLine("\"url\"")).path("url").stringValue();
      assertThat(Run.of("contracts --registry", url).exits(2).err()).contains("token");
      try (ChildProcess load = ProcessTest.tidings("registry", "import", export.toString())
          .env("TIDINGS_REGISTRY_URL", url)
          .env("TIDINGS_REGISTRY_TOKEN", secret)
          .start()) {
        assertThat(load.awaitExit()).as(load::output).isZero();
      }
      assertThat(RegistryClient.at(url).withToken(secret).contracts())
          .extracting(ContractInfo::name)
          .containsExactly("parcel");
      serve.terminate();
      serve.awaitExit();
    }
    Run.of("contracts --registry", url).exits(3);
  }

  @Test
  void aCommandDoesNotReportItselfAsAService() {
    try (ChildProcess tail = ProcessTest.tidings(
            "tail", "a", "--timeout", "3s", "--url", "embedded:")
        .env("TIDINGS_REGISTRY_URL", server.url().toString())
        .start()) {
      assertThat(tail.awaitExit()).as(tail::output).isZero();
    }
    assertThat(call("services list").exits(0).out()).isEmpty();
  }
}
