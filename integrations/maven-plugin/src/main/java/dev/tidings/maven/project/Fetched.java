package dev.tidings.maven.project;

import dev.tidings.contracts.ContractId;
import dev.tidings.registry.ContractFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The contracts that a module has from the registry. They lie in its build folder. */
public final class Fetched {
  private final Path resources;
  /** What was asked for, on the first line, and then a line for each version that it gave. */
  private final Path index;

  /** Describes those of a module, which need not have any. */
  public Fetched(Path buildFolder) {
    this.resources = buildFolder.resolve("tidings-fetched/resources");
    this.index = resources.resolveSibling("index.txt");
  }

  /** Gives the folder to put on the class path. */
  public Path resources() {
    return resources;
  }

  /** Whether they are the complete answer to this request. */
  public boolean answers(List<String> wanted) throws IOException {
    return lines().limit(1).anyMatch(wanted.toString()::equals);
  }

  /** Gives the versions that were asked for, without those that they only refer to. */
  public List<ContractId> versions() throws IOException {
    return lines().skip(1).map(ContractId::parse).toList();
  }

  private Stream<String> lines() throws IOException {
    return Files.exists(index) ? Files.readAllLines(index).stream() : Stream.empty();
  }

  /** Makes these the only files. */
  public void replace(List<String> wanted, List<ContractId> versions, ContractFiles files)
      throws IOException {
    Files.deleteIfExists(index);
    Path folder = Files.createDirectories(resources.resolve("contracts"));
    try (Stream<Path> present = Files.walk(folder)) {
      for (Path path : present.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
    files.writeTo(folder);
    Files.write(
        index,
        Stream.concat(Stream.of(wanted), versions.stream())
            .map(Object::toString)
            .toList());
  }
}
