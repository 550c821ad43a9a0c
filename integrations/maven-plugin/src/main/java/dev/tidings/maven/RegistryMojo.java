package dev.tidings.maven;

import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.ContractException;
import dev.tidings.maven.check.Report;
import dev.tidings.registry.Problem;
import dev.tidings.registry.RegistryClient;
import java.util.List;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** What the goals that call the schema registry share. */
public abstract class RegistryMojo extends TidingsMojo {
  /** The registry's address; by default, the variable {@code TIDINGS_REGISTRY_URL}. */
  @Parameter(property = "tidings-maven.registryUrl", defaultValue = "${env.TIDINGS_REGISTRY_URL}")
  private @Nullable String registryUrl;

  /** Whether a registry is named. */
  protected final boolean hasRegistry() {
    return registryUrl != null && !registryUrl.isBlank();
  }

  /**
   * Gives a client. Its token comes from {@code TIDINGS_REGISTRY_TOKEN} alone, since Maven prints
   * parameters in its debug log.
   */
  protected final RegistryClient registry() {
    if (!hasRegistry()) {
      throw new ContractException(
          "no registry is named; set <registryUrl>, or the variable TIDINGS_REGISTRY_URL");
    }
    return RegistryClient.at(requireNonNull(registryUrl))
        .withToken(System.getenv("TIDINGS_REGISTRY_TOKEN"));
  }

  /** Adds the registry's findings to a report. */
  protected static void add(List<Problem> problems, Report report) {
    for (Problem problem : problems) {
      if (problem.blocking()) {
        report.error(problem.message());
      } else {
        report.warn(problem.message());
      }
    }
  }
}
