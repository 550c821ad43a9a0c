package dev.tidings.cli.registry;

import dev.tidings.cli.input.Documents;
import dev.tidings.cli.input.Input;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.RegistryJson;
import java.io.IOException;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** The argument that names a manifest. */
final class ManifestFile {
  @Parameters(
      paramLabel = "MANIFEST",
      description =
          "The file that the Maven plugin writes, target/tidings-manifest.json; or - for standard input.")
  String file = "";

  Manifest read(Terminal terminal) throws IOException {
    try (Documents documents = Documents.open(file, terminal)) {
      JsonNode manifest = documents.nextJson();
      if (manifest == null || documents.nextJson() != null) {
        throw Refusal.wrongCall(documents.name() + ": a manifest is one JSON object, and this has "
            + (manifest == null ? "none" : "more"));
      }
      return RegistryJson.read(manifest, Manifest.class);
    } catch (IllegalArgumentException e) {
      throw Refusal.wrongCall(Input.name(file) + " is not a manifest: " + e.getMessage());
    }
  }
}
