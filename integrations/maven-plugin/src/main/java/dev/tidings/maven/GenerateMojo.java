package dev.tidings.maven;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.JavaFile;
import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.maven.generate.Generator;
import dev.tidings.maven.generate.SourceFolder;
import dev.tidings.maven.project.Project;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Writes a record for each major version of each contract, and adds them to the sources. */
@Mojo(
    name = "generate",
    defaultPhase = LifecyclePhase.GENERATE_SOURCES,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class GenerateMojo extends TidingsMojo {
  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private @Nullable MojoExecution execution;

  /** The package of the records. */
  @Parameter(property = "tidings-maven.packageName", required = true)
  private String packageName = "";

  /**
   * What to generate, each as {@code NAME} or {@code NAME:VERSION}; by default, all of this
   * module's own contracts, and those that it fetches.
   */
  @Parameter
  private List<String> contracts = List.of();

  /** The properties to mark with {@code @Key}, each as {@code CONTRACT=PROPERTY}. */
  @Parameter
  private List<String> keys = List.of();

  /** Where the sources go. */
  @Parameter(defaultValue = "${project.build.directory}/generated-sources/tidings")
  private File outputDirectory = new File("");

  /** The encoding of the sources. With none they are ASCII, which every compiler reads. */
  @Parameter(defaultValue = "${project.build.sourceEncoding}")
  private String encoding = "US-ASCII";

  @Override
  protected void run(Project project) throws IOException {
    claimOutputDirectory();
    List<String> wanted = contracts.isEmpty()
        ? Stream.concat(
                project.ownVersions().stream().map(ContractId::name).distinct(),
                fetched().versions().stream().map(ContractId::toString))
            .toList()
        : contracts;
    if (wanted.isEmpty()) {
      getLog()
          .warn("There are no contracts in " + project.contractsFolder()
              + ", and <contracts> names none");
    }
    List<JavaFile> files = new Generator(project.contracts(), packageName).generate(wanted, keys);
    SourceFolder.replace(outputDirectory.toPath(), files, Charset.forName(encoding));
    maven().addCompileSourceRoot(outputDirectory.getPath());
    files.forEach(
        file -> getLog().info("Generated " + packageName + "." + file.typeSpec().name()));
  }

  /** Two executions in one folder would each take the other's files for stale. */
  private void claimOutputDirectory() {
    String id = requireNonNull(execution).getExecutionId();
    if (id.equals("default-cli")) {
      return;
    }
    String key = "tidings:" + outputDirectory;
    Object owner = maven().getContextValue(key);
    if (owner != null && !owner.equals(id)) {
      throw new ContractException("the executions '" + owner + "' and '" + id
          + "' both generate into " + outputDirectory + "; give each its own <outputDirectory>");
    }
    maven().setContextValue(key, id);
  }
}
