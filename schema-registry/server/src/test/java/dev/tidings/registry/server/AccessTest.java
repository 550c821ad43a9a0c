package dev.tidings.registry.server;

import static dev.tidings.registry.server.OnEachDatabase.assertWrong;
import static dev.tidings.registry.server.OnEachDatabase.files;
import static dev.tidings.registry.server.OnEachDatabase.id;
import static dev.tidings.registry.server.Service.service;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.TidingsException;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.AuditEntry;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.RegistryJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  private static final String TOKENS =
      "\uFEFF# who may do what\r\nteam READ read-0123456789abcdef\r\n\r\n  fleet\treport  report-0123456789abcdef\nci write write-0123456789abcdef \n";

  @TempDir
  Path folder;

  private final TestClock clock = new TestClock();

  private RegistryServer.Builder builder() {
    return RegistryServer.builder().port(0).data(folder).clock(clock);
  }

  /** Sends exactly these headers, which the JDK's client would not, and gives the whole answer. */
  private static String send(RegistryServer server, String request, String body, String... headers)
      throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), server.url().getPort())) {
      String head = Stream.concat(
              Stream.of(
                  request + " HTTP/1.1",
                  "Connection: close",
                  "Content-Length: " + body.getBytes(UTF_8).length),
              Stream.of(headers))
          .collect(Collectors.joining("\r\n", "", "\r\n\r\n"));
      socket.getOutputStream().write((head + body).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void withNoTokensItServesOnlyThisMachineAndItsOwnPages() throws IOException {
    assertThatThrownBy(() -> builder().host("0.0.0.0").start())
        .hasMessageContaining("listens on loopback alone");
    try (RegistryServer server = builder().start()) {
      assertThat(server.url().getHost()).isEqualTo("127.0.0.1");
      String body = RegistryJson.write(files("order/1.0.json", "{}"));
      for (String host :
          List.of("rebound.example", "localhost.rebound.example", "127.0.0.1.rebound.example:80")) {
        assertThat(send(
                server, "GET /api/contracts", "", "Host: " + host, "Sec-Fetch-Site: same-origin"))
            .startsWith("HTTP/1.1 403");
      }
      for (String header : List.of(
          "Origin: http://other.example",
          "Origin: null",
          "Origin: http://localhost:9",
          "Sec-Fetch-Site: cross-site",
          "Sec-Fetch-Site: same-site")) {
        assertThat(send(server, "POST /api/registrations", body, "Host: localhost:1", header))
            .as(header)
            .startsWith("HTTP/1.1 403");
      }
      assertThat(RegistryClient.at(server.url()).contracts()).isEmpty();
      assertThat(send(
              server,
              "POST /api/registrations",
              body,
              "Host: localhost:1",
              "Origin: http://localhost:1"))
          .startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void eachRoleMayDoItsOwnAndNoMore() throws IOException {
    try (RegistryServer server = builder().tokens(TOKENS).start()) {
      RegistryClient nobody = RegistryClient.at(server.url() + "/");
      RegistryClient reporter = nobody.withToken("report-0123456789abcdef\n");
      Manifest manifest = service("shop").publishes("order", "order:1.0").manifest();

      assertWrong(401, "needs a token", nobody::contracts);
      assertWrong(
          401,
          "does not know the token",
          () -> nobody
              .withToken("write-0123456789abcde")
              .register(files("big/1.0.json", " ".repeat(8 << 20))));
      assertWrong(
          403,
          "needs the role report",
          () -> nobody.withToken("read-0123456789abcdef").report(manifest, "prod"));
      assertWrong(
          403, "needs the role write", () -> reporter.register(files("order/1.0.json", "{}")));
      nobody.withToken("write-0123456789abcdef").register(files("order/1.0.json", "{}"));
      reporter.report(manifest, "prod");
      assertThat(reporter.audit(null, null, 10))
          .extracting(AuditEntry::actor)
          .containsExactly("fleet", "ci");
      assertThat(reporter.version(id("order:1.0")).registeredBy()).isEqualTo("ci");
      for (String page : List.of(
          "/",
          "/services",
          "/service?name=shop",
          "/map",
          "/audit",
          "/contracts/order",
          "/contracts/order/diff?from=1.0&to=1.0")) {
        assertThat(send(server, "GET " + page, "", "Host: registry.example"))
            .startsWith("HTTP/1.1 401")
            .contains("Sign in")
            .doesNotContain("<table", "<svg");
      }
    }
  }

  @Test
  void aSessionCannotBeAlteredAndEnds() throws IOException {
    try (RegistryServer server = builder().tokens(TOKENS).start()) {
      String answer = send(
          server,
          "POST /sign-in",
          "token=read-0123456789abcdef&next=//other.example",
          "Host: registry.example",
          "Origin: https://registry.example",
          "Content-Type: application/x-www-form-urlencoded");
      assertThat(answer)
          .contains("Location: /\r\n", "Secure", "HttpOnly", "SameSite=Lax")
          .doesNotContain("0123456789abcdef");
      String cookie = "Cookie: " + answer.replaceFirst("(?s).*Set-Cookie: ([^;]*).*", "$1");

      assertThat(send(server, "GET /audit", "", "Host: registry.example", cookie))
          .startsWith("HTTP/1.1 200");
      assertThat(
              send(server, "GET /audit", "", "Host: registry.example", cookie.replace("=1", "=2")))
          .startsWith("HTTP/1.1 401");
      clock.pass(Duration.ofHours(13));
      assertThat(send(server, "GET /audit", "", "Host: registry.example", cookie))
          .startsWith("HTTP/1.1 401");
    }
  }

  @Test
  void wrongRequestsAreNamed() throws Exception {
    try (RegistryServer server = builder().start()) {
      RegistryClient registry = RegistryClient.at(server.url());
      assertWrong(
          413, "16 MiB", () -> registry.register(files("big/1.0.json", " ".repeat(17 << 20))));
      assertWrong(
          413,
          "big/1.0.json is over the limit",
          () -> registry.register(files("big/1.0.json", " ".repeat(5 << 20))));
      HttpRequest chunked = HttpRequest.newBuilder(server.url().resolve("/api/reports"))
          .POST(BodyPublishers.ofByteArrays(Collections.nCopies(17, new byte[1 << 20])))
          .build();
      assertThat(HttpClient.newHttpClient()
              .send(chunked, BodyHandlers.discarding())
              .statusCode())
          .isEqualTo(413);
      assertWrong(400, "from 1 to 1000", () -> registry.audit(null, null, 1_001));

      Map<String, String> causes = Map.of(
          "",
          "empty",
          "null",
          "must be a JSON object",
          "{}",
          "$.service is missing",
          "[".repeat(300),
          "200 levels",
          "{\"service\": \"a\", \"subscribe\": []}",
          "$.subscribe is unknown",
          "{\"service\": \"a\", \"publishes\": [{}]}",
          "$.publishes[0].topic is missing",
          "{\"service\": \"a\", \"publishes\": [null]}",
          "$.publishes[0] has a value of the wrong kind",
          "{\"service\": \"a\", \"publishes\": [{\"topic\": \"a\", \"contract\": \"a\"}]}",
          "go together");
      for (Map.Entry<String, String> cause : causes.entrySet()) {
        assertThat(send(server, "POST /api/can-deploy", cause.getKey(), "Host: localhost"))
            .startsWith("HTTP/1.1 400")
            .contains(cause.getValue());
      }
      String deprecate = "PUT /api/contracts/a/versions/1.0/deprecation";
      assertThat(send(
              server,
              deprecate,
              "{\"reason\": \"a\", \"sunset\": \"31/12/2030\"}",
              "Host: localhost"))
          .contains("$.sunset must be a date");
      assertThat(send(
              server, deprecate, "{\"reason\": \"a\", \"successor\": \"2.0\"}", "Host: localhost"))
          .contains("$.successor", "NAME:VERSION");
      assertThat(send(server, "GET /api/nothing", "", "Host: localhost"))
          .startsWith("HTTP/1.1 404")
          .contains("application/json");
      assertThat(send(server, "GET /nothing", "", "Host: localhost"))
          .startsWith("HTTP/1.1 404")
          .contains("Not found");
    }
  }

  @Test
  void wrongSettingsAreNamedWithoutTheirSecrets() throws IOException {
    assertThatThrownBy(() -> builder().tokens("ci write short"))
        .hasMessageContaining("line 1", "16 to 500")
        .hasMessageNotContaining("short");
    assertThatThrownBy(() -> builder().tokens("\nwrite-0123456789abcdef"))
        .hasMessageContaining("line 2")
        .hasMessageNotContaining("0123");
    assertThatThrownBy(() -> builder().tokens("# none")).hasMessageContaining("empty");
    assertThatThrownBy(() -> RegistryServer.builder().start())
        .hasMessageContaining("either a data folder or");
    assertThatThrownBy(() -> RegistryServer.builder()
            .database("postgres://me:hunter2@localhost/db")
            .start())
        .hasMessageContaining("jdbc:postgresql://")
        .hasMessageNotContaining("hunter2");
    int closed = Tools.freePort();
    assertThatThrownBy(() -> RegistryServer.builder()
            .database("jdbc:postgresql://127.0.0.1:" + closed + "/db?password=hunter2")
            .start())
        .isInstanceOf(TidingsException.class)
        .hasMessageContaining("cannot open its database")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> RegistryClient.at("http://127.0.0.1:" + closed).contracts())
        .isInstanceOf(RegistryException.Unreachable.class)
        .hasMessageContaining("no connection");
    assertWrong(400, "http://HOST:PORT", () -> RegistryClient.at("localhost:8081"));
    try (RegistryServer first = builder().start()) {
      assertThatThrownBy(() -> builder().port(first.url().getPort()).start())
          .hasMessageContaining("cannot listen on 127.0.0.1:" + first.url().getPort());
    }
  }
}
