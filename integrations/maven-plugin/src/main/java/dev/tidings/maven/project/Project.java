package dev.tidings.maven.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.SetupException;
import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.manifest.Manifest;
import dev.tidings.tooling.Declarations;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One module: its own contracts, those of its dependencies, and its compiled classes. */
public final class Project implements AutoCloseable {
  private final Path contractsFolder;
  private final Path classesFolder;
  private final URLClassLoader loader;
  private final URLClassLoader contractPath;
  private final Contracts contracts;

  /**
   * Opens a module. Neither folder need exist.
   *
   * @param libraries the other jars and folders of its class path
   */
  public Project(Path contractsFolder, Path classesFolder, List<Path> libraries)
      throws IOException {
    this.contractsFolder = contractsFolder;
    this.classesFolder = classesFolder;
    // The plugin's loader comes first, so that the module's annotations are the ones that the
    // checks know.
    this.loader = new URLClassLoader(
        urls(Stream.concat(Stream.of(classesFolder), libraries.stream()).toList()),
        Project.class.getClassLoader());
    this.contractPath = new ContractPath(contractsFolder, urls(libraries));
    this.contracts = Contracts.onClassPath(contractPath);
  }

  private static URL[] urls(List<Path> paths) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path path : paths) {
      urls.add(path.toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }

  /** Gives the folder of its own contracts. */
  public Path contractsFolder() {
    return contractsFolder;
  }

  /** Gives its own contracts together with those of its dependencies. */
  public Contracts contracts() {
    return contracts;
  }

  /** Gives the versions in its own folder, by name and then oldest first. */
  public List<ContractId> ownVersions() {
    if (!Files.isDirectory(contractsFolder)) {
      return List.of();
    }
    Contracts own = Contracts.inFolder(contractsFolder);
    return own.names().stream()
        .flatMap(name -> own.versions(name).stream().map(version -> new ContractId(name, version)))
        .toList();
  }

  /** Whether it has a folder of compiled classes. */
  public boolean isCompiled() {
    return Files.isDirectory(classesFolder);
  }

  /**
   * Loads its classes without initialising them.
   *
   * @param problems told of each class that uses Tidings and cannot be loaded
   */
  public List<Class<?>> classes(Consumer<String> problems) throws IOException {
    if (!isCompiled()) {
      return List.of();
    }
    List<Path> files;
    try (Stream<Path> all = Files.walk(classesFolder)) {
      files = all.filter(file -> file.toString().endsWith(".class")).sorted().toList();
    }
    List<Class<?>> classes = new ArrayList<>();
    for (Path file : files) {
      String name = classesFolder
          .relativize(file)
          .toString()
          .replaceFirst("\\.class$", "")
          .replace(File.separatorChar, '.');
      // No class has a hyphen in its name: this is module-info, package-info or META-INF.
      if (name.contains("-")) {
        continue;
      }
      try {
        Class<?> type = Class.forName(name, false, loader);
        // Resolves the types in its methods now, while a missing one can still be put down to this
        // class.
        Declarations.canSubscribe(type);
        classes.add(type);
      } catch (ClassNotFoundException | LinkageError e) {
        if (Files.readString(file, ISO_8859_1).contains("Ldev/tidings/")) {
          problems.accept(name + " cannot be loaded: " + e);
        }
      }
    }
    return classes;
  }

  /**
   * Describes the service that its classes make up.
   *
   * @throws ContractException if the classes are missing or cannot be loaded
   * @throws SetupException with every mistake that registration would find
   */
  public Manifest manifest(String service) throws IOException {
    if (!isCompiled()) {
      throw new ContractException(
          "there are no classes in " + classesFolder + "; run 'mvn compile' first");
    }
    List<String> problems = new ArrayList<>();
    List<Class<?>> classes = classes(problems::add);
    if (!problems.isEmpty()) {
      throw new ContractException(problems);
    }
    try {
      return Declarations.describe(service, classes, contracts);
    } catch (LinkageError e) {
      throw new ContractException(unloadable("a payload class", e));
    }
  }

  /** Says that one class needs another that cannot be loaded. */
  public static String unloadable(String user, LinkageError e) {
    return user + " needs a class that cannot be loaded: " + e
        + (e.getCause() == null ? "" : ", because of " + e.getCause());
  }

  /** Gives the service's name from its {@code tidings.properties}. */
  public Optional<String> service() throws IOException {
    Path file = classesFolder.resolve("tidings.properties");
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Properties settings = new Properties();
    settings.load(
        new StringReader(new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "")));
    return settings.stringPropertyNames().stream()
        .filter(key -> key.matches("(?i)(tidings\\.)?service"))
        .map(key -> settings.getProperty(key).strip())
        .findFirst();
  }

  @Override
  public void close() throws IOException {
    try (contractPath) {
      loader.close();
    }
  }
}
