package dev.tidings.maven.check;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.compatibility.Comparison;
import dev.tidings.contracts.compatibility.Compatibility;
import dev.tidings.maven.project.Project;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** Checks that a module's own schemas load, and that their versions are compatible. */
public final class SchemaCheck {
  private static final Pattern FOLDER = Pattern.compile("contracts/([\\w.-]+)[/: ]");

  private SchemaCheck() {}

  /** Adds what it finds to the report. */
  public static void run(Project project, Report report) {
    Contracts contracts = project.contracts();
    checkFiles(project, report);
    List<ContractId> own = project.ownVersions();
    for (ContractId id : own) {
      report.attempt(() -> Compatibility.warnings(contracts.get(id))
          .forEach(warning -> report.warn(warning.location() + ": " + warning.message())));
    }
    for (String name : own.stream().map(ContractId::name).distinct().toList()) {
      report.attempt(() -> Compatibility.check(contracts, name).stream()
          .filter(comparison -> !comparison.passes())
          .map(Comparison::describe)
          .forEach(report::error));
    }
  }

  /** Adds only the files that are misnamed or do not load. */
  public static void checkFiles(Project project, Report report) {
    project.contracts().problems().stream()
        .filter(problem -> !isOfADependency(problem, project))
        .forEach(report::error);
  }

  /** What is wrong in another team's jar matters only once it is used, and is reported then. */
  private static boolean isOfADependency(String problem, Project project) {
    List<String> folders =
        FOLDER.matcher(problem).results().map(match -> match.group(1)).toList();
    return !folders.isEmpty()
        && folders.stream().map(project.contractsFolder()::resolve).noneMatch(Files::exists);
  }
}
