package dev.tidings.registry.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.ContractSettings;
import dev.tidings.manifest.Manifest;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.manifest.Manifest.Upcasting;
import dev.tidings.registry.AuditEntry;
import dev.tidings.registry.ContractFiles;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.DeployCheck;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Registered;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryJson;
import dev.tidings.registry.Report;
import dev.tidings.registry.Role;
import dev.tidings.registry.Usage;
import dev.tidings.registry.server.api.Failure;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.lang.reflect.RecordComponent;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the description, which is written by hand, to the server and the records. */
class OpenApiTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Test
  void theDescriptionIsValidAndTrue(@TempDir Path folder) throws Exception {
    RegistryServer.Builder builder = RegistryServer.builder().port(0).data(folder);
    Stream.of(Role.values()).forEach(role -> builder.token(role.toString(), role, secret(role)));
    try (RegistryServer server = builder.start()) {
      SwaggerParseResult parsed = new OpenAPIV3Parser()
          .readContents(call(server, "GET", "/openapi.yaml", null).body());
      assertThat(parsed.getMessages()).isEmpty();
      OpenAPI api = parsed.getOpenAPI();

      assertThat(api.getPaths())
          .isNotEmpty()
          .allSatisfy((template, item) -> assertThat(item.readOperationsMap())
              .allSatisfy((method, operation) -> {
                String path = template.replace("{name}", "order").replace("{version}", "1.0");
                Role needed = operation.getExtensions() == null
                    ? null
                    : Role.valueOf(operation
                        .getExtensions()
                        .get("x-role")
                        .toString()
                        .toUpperCase(Locale.ROOT));
                assertThat(call(server, method.name(), path, null).statusCode())
                    .as("%s %s", method, path)
                    .isEqualTo(needed == null ? 200 : 401);
                for (Role role : Role.values()) {
                  assertThat(call(server, method.name(), path, role).statusCode() == 403)
                      .as("%s %s as %s", method, path, role)
                      .isEqualTo(needed != null && !role.includes(needed));
                }
              }));

      for (Class<?> type : List.of(
          Failure.class,
          Problem.class,
          Registration.class,
          Registered.class,
          ContractFiles.class,
          ContractInfo.class,
          ContractSettings.class,
          ContractVersion.class,
          Deprecation.class,
          Manifest.class,
          Publication.class,
          Interest.class,
          Upcasting.class,
          Report.class,
          Report.Reply.class,
          Deployment.class,
          DeployCheck.class,
          Usage.class,
          AuditEntry.class)) {
        Schema<?> schema = api.getComponents().getSchemas().get(type.getSimpleName());
        assertThat(schema.getProperties().keySet())
            .containsExactlyElementsOf(Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList());
        for (RecordComponent component : type.getRecordComponents()) {
          if (component.getType().isEnum()) {
            assertThat(RegistryJson.write(
                    schema.getProperties().get(component.getName()).getEnum()))
                .isEqualTo(RegistryJson.write(component.getType().getEnumConstants()));
          }
        }
      }
    }
  }

  private static String secret(Role role) {
    return role + "-0123456789abcdef";
  }

  private static HttpResponse<String> call(
      RegistryServer server, String method, String path, Role role) {
    HttpRequest.Builder request = HttpRequest.newBuilder(server.url().resolve("/api" + path))
        .method(method, BodyPublishers.noBody());
    if (role != null) {
      request.header("Authorization", "Bearer " + secret(role));
    }
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
  }
}
