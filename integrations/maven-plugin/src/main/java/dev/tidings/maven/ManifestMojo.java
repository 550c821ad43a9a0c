package dev.tidings.maven;

import static java.util.Objects.requireNonNull;

import dev.tidings.manifest.Manifest;
import dev.tidings.maven.project.PrettyJson;
import dev.tidings.maven.project.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Writes what the service publishes and subscribes to, as JSON. */
@Mojo(
    name = "manifest",
    defaultPhase = LifecyclePhase.PROCESS_CLASSES,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class ManifestMojo extends TidingsMojo {
  /** Where the manifest goes. */
  @Parameter(
      property = "tidings-maven.manifestFile",
      defaultValue = "${project.build.directory}/tidings-manifest.json")
  private File manifestFile = new File("");

  @Override
  protected void run(Project project) throws IOException {
    if (maven().getPackaging().equals("pom")) {
      return;
    }
    Path file = manifestFile.toPath();
    // A failed build must not leave the manifest of an earlier one.
    Files.deleteIfExists(file);
    Manifest manifest = manifest(project);
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, PrettyJson.of(manifest));
    getLog().info("Wrote " + file);
  }
}
