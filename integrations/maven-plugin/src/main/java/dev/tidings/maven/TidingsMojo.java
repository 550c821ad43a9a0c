package dev.tidings.maven;

import static java.util.Objects.requireNonNull;

import dev.tidings.SetupException;
import dev.tidings.contracts.ContractException;
import dev.tidings.manifest.Manifest;
import dev.tidings.maven.check.Report;
import dev.tidings.maven.project.Fetched;
import dev.tidings.maven.project.Project;
import dev.tidings.registry.RegistryException;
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
      property = "tidings-maven.contractsDirectory",
      defaultValue = "${project.basedir}/src/main/resources/contracts")
  private File contractsDirectory = new File("");

  /**
   * The service's name; by default, the one in {@code tidings.properties}, or else the artifact's.
   */
  @Parameter(property = "tidings.service")
  private @Nullable String service;

  /** Whether to do nothing. */
  @Parameter(property = "tidings-maven.skip", defaultValue = "false")
  private boolean skip;

  /**
   * Does the goal's work. A {@link ContractException}, {@link SetupException} or
   * {@link RegistryException} fails the build with its problems.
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
    } catch (RegistryException e) {
      throw new MojoFailureException(e.getMessage(), e);
    } catch (IOException | UncheckedIOException e) {
      throw new MojoExecutionException(e.toString(), e);
    }
  }

  /** Gives the module as Maven knows it. */
  protected final MavenProject maven() {
    return requireNonNull(mavenProject);
  }

  /** Gives the contracts that the module has from the registry. */
  protected final Fetched fetched() {
    return new Fetched(Path.of(maven().getBuild().getDirectory()));
  }

  /** Describes the service that the module's classes make up. */
  protected final Manifest manifest(Project project) throws IOException {
    return project.manifest(
        service != null ? service : project.service().orElse(maven().getArtifactId()));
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
    // A goal that is run by hand comes without the fetch that adds these to the resources.
    Stream<Path> fetched = Stream.of(fetched().resources());
    return Stream.of(resources, fetched, dependencies)
        .flatMap(paths -> paths)
        .distinct()
        .toList();
  }

  private static MojoFailureException failure(List<String> problems) {
    return new MojoFailureException(
        problems.size() + (problems.size() == 1 ? " problem:\n" : " problems:\n")
            + String.join("\n", problems) + "\n");
  }
}
