package dev.tidings.maven;

import dev.tidings.contracts.ContractId;
import dev.tidings.maven.check.Report;
import dev.tidings.maven.check.SchemaCheck;
import dev.tidings.maven.project.Project;
import dev.tidings.registry.Registered;
import dev.tidings.registry.Registration;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Registers the module's own contracts: every new version, or none. */
@Mojo(
    name = "register",
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class RegisterMojo extends RegistryMojo {
  /** The reason for going ahead although a version is incompatible. The audit log keeps it. */
  @Parameter(property = "tidings-maven.override")
  private @Nullable String override;

  /** Whether only to say what would happen. */
  @Parameter(property = "tidings-maven.dryRun", defaultValue = "false")
  private boolean dryRun;

  @Override
  protected void run(Project project) {
    Report report = new Report();
    SchemaCheck.checkFiles(project, report);
    report.throwIfAny();
    List<String> names =
        project.ownVersions().stream().map(ContractId::name).distinct().toList();
    if (names.isEmpty()) {
      getLog().info("There are no contracts in " + project.contractsFolder());
      return;
    }
    Registration registration = Registration.of(project.contracts(), names).overriding(override);
    Registered outcome = registry().register(dryRun ? registration.asDryRun() : registration);
    outcome.warnings().forEach(warning -> getLog().warn(warning.message()));
    outcome.added().forEach(id -> getLog().info((dryRun ? "Would register " : "Registered ") + id));
    outcome
        .reconfigured()
        .forEach(name ->
            getLog().info((dryRun ? "Would change" : "Changed") + " the settings of " + name));
    getLog().info("Versions registered before: " + outcome.unchanged().size());
  }
}
