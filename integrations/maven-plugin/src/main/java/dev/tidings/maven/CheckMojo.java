package dev.tidings.maven;

import static java.util.Objects.requireNonNull;

import dev.tidings.manifest.Manifest;
import dev.tidings.maven.check.ClassCheck;
import dev.tidings.maven.check.Releases;
import dev.tidings.maven.check.Report;
import dev.tidings.maven.check.SchemaCheck;
import dev.tidings.maven.project.Project;
import dev.tidings.registry.RegistryException;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/**
 * Fails the build on a broken schema, an incompatible version, a released version that was edited
 * or deleted, or a class that disagrees with its schema. If a registry is named, it also warns of
 * deprecated versions, and fails on publishing a retired one.
 */
@Mojo(
    name = "check",
    defaultPhase = LifecyclePhase.PROCESS_CLASSES,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class CheckMojo extends RegistryMojo {
  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private @Nullable MavenSession session;

  /** The record of released versions. */
  @Parameter(property = "tidings-maven.lockFile", defaultValue = "${project.basedir}/tidings.lock")
  private File lockFile = new File("");

  /**
   * Whether a version that is not released fails the build. By default it does in {@code mvn
   * deploy}, and where {@code CI} is set.
   */
  @Parameter(property = "tidings-maven.requireReleased")
  private @Nullable Boolean requireReleased;

  @Override
  protected void run(Project project) throws IOException {
    Report report = new Report();
    SchemaCheck.run(project, report);
    Releases.check(
        project, lockFile.toPath(), requireReleased == null ? mayShip() : requireReleased, report);
    if (!project.isCompiled() && !project.ownVersions().isEmpty()) {
      report.warn("Nothing is compiled, so no class was checked");
    }
    ClassCheck.run(project, report);
    if (hasRegistry() && project.isCompiled() && report.errors().isEmpty()) {
      checkVersions(project, report);
    }
    conclude(report);
    getLog()
        .info("Contracts are in order (versions in this module: "
            + project.ownVersions().size() + ")");
  }

  private void checkVersions(Project project, Report report) throws IOException {
    Manifest manifest = manifest(project);
    if (manifest.schemas().isEmpty()) {
      return;
    }
    String unchecked = "Deprecated and retired versions were not looked for, since ";
    if (requireNonNull(session).isOffline()) {
      report.warn(unchecked + "Maven is offline");
      return;
    }
    try {
      add(registry().withTimeout(Duration.ofSeconds(10)).checkVersions(manifest), report);
    } catch (RegistryException.Unreachable e) {
      report.warn(unchecked + e.getMessage());
    }
  }

  private boolean mayShip() {
    String ci = System.getenv().getOrDefault("CI", "");
    return !ci.matches("(?i)|false|0") || requireNonNull(session).getGoals().contains("deploy");
  }
}
