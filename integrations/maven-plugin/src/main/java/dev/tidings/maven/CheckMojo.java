package dev.tidings.maven;

import static java.util.Objects.requireNonNull;

import dev.tidings.maven.check.ClassCheck;
import dev.tidings.maven.check.Releases;
import dev.tidings.maven.check.Report;
import dev.tidings.maven.check.SchemaCheck;
import dev.tidings.maven.project.Project;
import java.io.File;
import java.io.IOException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/**
 * Fails the build on a broken schema, an incompatible version, a released version that was edited
 * or deleted, or a class that disagrees with its schema.
 */
@Mojo(
    name = "check",
    defaultPhase = LifecyclePhase.PROCESS_CLASSES,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class CheckMojo extends TidingsMojo {
  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private @Nullable MavenSession session;

  /** The record of released versions. */
  @Parameter(property = "tidings.lockFile", defaultValue = "${project.basedir}/tidings.lock")
  private File lockFile = new File("");

  /**
   * Whether a version that is not released fails the build. By default it does in {@code mvn
   * deploy}, and where {@code CI} is set.
   */
  @Parameter(property = "tidings.requireReleased")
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
    conclude(report);
    getLog()
        .info("Contracts are in order (versions in this module: "
            + project.ownVersions().size() + ")");
  }

  private boolean mayShip() {
    String ci = System.getenv().getOrDefault("CI", "");
    return !ci.matches("(?i)|false|0") || requireNonNull(session).getGoals().contains("deploy");
  }
}
