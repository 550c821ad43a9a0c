package dev.tidings.maven;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.maven.project.Fetched;
import dev.tidings.maven.project.Project;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.maven.model.Resource;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Gets other teams' contracts from the registry, for {@code generate} and for the class path. */
@Mojo(name = "fetch", defaultPhase = LifecyclePhase.INITIALIZE, threadSafe = true)
public final class FetchMojo extends RegistryMojo {
  /**
   * What to get, each as {@code NAME:VERSION}, or as {@code NAME} for the newest version of each
   * major.
   */
  @Parameter(required = true)
  private List<String> fetch = List.of();

  @Override
  protected void run(Project project) throws IOException {
    Fetched fetched = fetched();
    List<String> wanted = fetch.stream()
        .map(entry -> Objects.toString(entry, "").strip())
        .distinct()
        .toList();
    // A registered version never changes, so only a bare name can give something new.
    if (!fetched.answers(wanted) || !wanted.stream().allMatch(entry -> entry.contains(":"))) {
      try {
        RegistryClient registry = registry().withTimeout(Duration.ofSeconds(30));
        List<ContractId> ids = wanted.stream()
            .flatMap(entry -> resolve(entry, registry))
            .distinct()
            .toList();
        fetched.replace(wanted, ids, registry.fetch(ids));
      } catch (RegistryException.Unreachable e) {
        if (!fetched.answers(wanted)) {
          throw e;
        }
        getLog().warn("Using what was fetched before, since " + e.getMessage());
      }
    }
    Resource resource = new Resource();
    resource.setDirectory(fetched.resources().toString());
    maven().addResource(resource);
    getLog().info("From the registry: " + fetched.versions());
  }

  private static Stream<ContractId> resolve(String entry, RegistryClient registry) {
    if (!entry.contains(":")) {
      Map<Integer, ContractId> newest = new TreeMap<>();
      registry
          .contract(entry)
          .versions()
          .forEach(each -> newest.put(each.id().version().major(), each.id()));
      return newest.values().stream();
    }
    try {
      return Stream.of(ContractId.parse(entry));
    } catch (IllegalArgumentException e) {
      throw new ContractException("<fetch>: " + e.getMessage());
    }
  }
}
