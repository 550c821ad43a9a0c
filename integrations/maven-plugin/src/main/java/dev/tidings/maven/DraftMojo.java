package dev.tidings.maven;

import dev.tidings.maven.draft.Drafts;
import dev.tidings.maven.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the module, and writes a first schema for each {@code @Contract} class that has none.
 */
@Mojo(
    name = "draft",
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
@Execute(phase = LifecyclePhase.COMPILE)
public final class DraftMojo extends TidingsMojo {
  /** The one class to draft from, by its full or simple name. */
  @Parameter(property = "tidings-maven.class")
  private @Nullable String className;

  @Override
  protected void run(Project project) throws IOException {
    List<Path> written = Drafts.write(project, className);
    written.forEach(file -> getLog().info("Wrote " + file));
    if (written.isEmpty()) {
      getLog().info("No @Contract class lacks a schema");
    }
  }
}
