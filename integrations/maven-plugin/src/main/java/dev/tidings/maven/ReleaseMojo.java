package dev.tidings.maven;

import dev.tidings.contracts.ContractId;
import dev.tidings.maven.check.Releases;
import dev.tidings.maven.check.Report;
import dev.tidings.maven.project.Project;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Adds this module's new contract versions to the lock file, after which they may not change. */
@Mojo(
    name = "release",
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class ReleaseMojo extends TidingsMojo {
  /** The record of released versions. */
  @Parameter(property = "tidings-maven.lockFile", defaultValue = "${project.basedir}/tidings.lock")
  private File lockFile = new File("");

  @Override
  protected void run(Project project) throws IOException {
    Report report = new Report();
    List<ContractId> released = Releases.release(project, lockFile.toPath(), report);
    conclude(report);
    released.forEach(id -> getLog().info("Released " + id));
    getLog().info(released.isEmpty() ? "No version is new" : "Commit " + lockFile);
  }
}
