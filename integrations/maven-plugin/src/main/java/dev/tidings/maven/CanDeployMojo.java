package dev.tidings.maven;

import dev.tidings.contracts.ContractException;
import dev.tidings.manifest.Manifest;
import dev.tidings.maven.check.Report;
import dev.tidings.maven.project.Project;
import dev.tidings.registry.DeployCheck;
import java.io.IOException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Fails the build if the service would break one that is deployed, or be broken by it. */
@Mojo(
    name = "can-deploy",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class CanDeployMojo extends RegistryMojo {
  /** The environment to check against; by default, all of them. */
  @Parameter(property = "tidings-maven.environment")
  private @Nullable String environment;

  @Override
  protected void run(Project project) throws IOException {
    if (maven().getPackaging().equals("pom")) {
      return;
    }
    Manifest manifest = manifest(project);
    if (manifest.publishes().isEmpty() && manifest.subscribes().isEmpty()) {
      throw new ContractException(
          "this module has no @Publisher or @Subscriber, so there is nothing to check. Run can-deploy in the module that has them, and set <skip> here");
    }
    DeployCheck check = registry().canDeploy(manifest, environment);
    Report report = new Report();
    add(check.problems(), report);
    conclude(report);
    getLog()
        .info(check.service() + " can be deployed"
            + (environment == null ? "" : " to " + environment));
  }
}
