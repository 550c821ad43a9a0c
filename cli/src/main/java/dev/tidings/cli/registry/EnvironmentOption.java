package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Refusal;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.RegistryClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --environment} option. */
final class EnvironmentOption {
  @Option(
      names = "--environment",
      paramLabel = "NAME",
      description = "Only the services of this environment. Default: those of all.")
  @Nullable
  String name;

  /** Gives the environment, or null for all. */
  @Nullable
  String get() {
    if (name != null && name.isBlank()) {
      throw Refusal.wrongCall("--environment is empty");
    }
    return name;
  }

  /**
   * Refuses an environment that no service has reported from, so that a typo is not taken for a no.
   */
  void checkKnownTo(RegistryClient registry) {
    if (name == null) {
      return;
    }
    List<String> known = registry.services(null).stream()
        .map(Deployment::environment)
        .distinct()
        .sorted()
        .toList();
    if (!known.contains(name)) {
      throw Refusal.wrongCall(
          "no service has reported from " + name + "; the environments are " + known);
    }
  }
}
