package dev.tidings.maven.check;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.maven.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Keeps released versions as they were released. */
public final class Releases {
  private Releases() {}

  /**
   * Reports released versions that were edited or deleted, and versions that are not released.
   *
   * @param required whether the latter are errors rather than warnings
   */
  public static void check(Project project, Path lockFile, boolean required, Report report)
      throws IOException {
    for (ContractId id : unreleased(project, verified(project, lockFile, report))) {
      if (required) {
        report.error(id
            + " is not released, and this build may ship it; run 'mvn tidings:release', and commit "
            + lockFile.getFileName());
      } else {
        report.warn(id + " is not released; once it is final, run 'mvn tidings:release'");
      }
    }
  }

  /**
   * Releases every new version and gives them; or none, if the checks of the schemas and the lock
   * add errors to the report.
   */
  public static List<ContractId> release(Project project, Path lockFile, Report report)
      throws IOException {
    SchemaCheck.run(project, report);
    LockFile lock = verified(project, lockFile, report);
    if (!report.errors().isEmpty()) {
      return List.of();
    }
    List<ContractId> fresh = unreleased(project, lock);
    lock.add(fresh.stream().map(project.contracts()::get).toList());
    return fresh;
  }

  private static List<ContractId> unreleased(Project project, LockFile lock) {
    return project.ownVersions().stream().filter(id -> !lock.has(id)).toList();
  }

  private static LockFile verified(Project project, Path lockFile, Report report)
      throws IOException {
    LockFile lock = LockFile.read(lockFile, report);
    String line = "remove its line from " + lockFile.getFileName();
    lock.fingerprints()
        .forEach((id, fingerprint) -> report.attempt(() -> {
          Optional<ContractSchema> schema = project.contracts().find(id);
          if (schema.isEmpty()) {
            report.error(
                id + " is released, but its file was deleted\n    way out: restore contracts/"
                    + id.name() + "/" + id.version()
                    + ".json; or, if no service and no stored message uses it, " + line);
          } else if (!schema.get().fingerprint().equals(fingerprint)) {
            String files = schema.get().files().keySet().stream()
                .sorted()
                .map("contracts/"::concat)
                .collect(Collectors.joining(" or "));
            report.error(id + " is released, but " + files
                + " was edited\n    way out: undo the edit, and make it in a new version;"
                + " or, if it never shipped, " + line);
          }
        }));
    return lock;
  }
}
