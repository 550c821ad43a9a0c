package dev.tidings.maven;

import static java.util.Objects.requireNonNull;

import dev.tidings.SetupException;
import dev.tidings.contracts.ContractException;
import dev.tidings.maven.check.Report;
import dev.tidings.maven.project.Project;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/**
 * What all goals share: the contracts folder, the module's class path, and how problems are told.
 */
public abstract class TidingsMojo extends AbstractMojo {
  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private @Nullable MavenProject mavenProject;

  /** The folder of this module's own contracts. */
  @Parameter(
      property = "tidings.contractsDirectory",
      defaultValue = "${project.basedir}/src/main/resources/contracts")
  private File contractsDirectory = new File("");

  /** Whether to do nothing. */
  @Parameter(property = "tidings.skip", defaultValue = "false")
  private boolean skip;

  /**
   * Does the goal's work. A {@link ContractException} or a {@link SetupException} fails the build
   * with its problems.
   */
  protected abstract void run(Project project) throws IOException;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    if (skip) {
      getLog().info("Skipped");
      return;
    }
    Path classes = Path.of(maven().getBuild().getOutputDirectory());
    try (Project project = new Project(contractsDirectory.toPath(), classes, libraries())) {
      run(project);
    } catch (ContractException e) {
      throw failure(e.problems());
    } catch (SetupException e) {
      throw failure(e.problems());
    } catch (IOException | UncheckedIOException e) {
      throw new MojoExecutionException(e.toString(), e);
    }
  }

  /** Gives the module as Maven knows it. */
  protected final MavenProject maven() {
    return requireNonNull(mavenProject);
  }

  /** Logs the report's warnings, and fails the build if it has errors. */
  protected final void conclude(Report report) {
    report.warnings().forEach(getLog()::warn);
    report.throwIfAny();
  }

  private List<Path> libraries() {
    Stream<Path> resources = maven().getResources().stream()
        .map(resource -> maven().getBasedir().toPath().resolve(resource.getDirectory()));
    Stream<Path> dependencies = maven().getArtifacts().stream()
        .filter(artifact ->
            artifact.getFile() != null && artifact.getArtifactHandler().isAddedToClasspath())
        .map(artifact -> artifact.getFile().toPath());
    return Stream.concat(resources, dependencies).toList();
  }

  private static MojoFailureException failure(List<String> problems) {
    return new MojoFailureException(
        problems.size() + (problems.size() == 1 ? " problem:\n" : " problems:\n")
            + String.join("\n", problems) + "\n");
  }
}
