package dev.tidings.contracts;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A set of contracts: files named {@code <name>/<version>.json}, and the shared schemas that they
 * refer to. A file is read when it is first needed, and then never again. Threads may share an
 * instance.
 */
public final class Contracts {
  private static final int MAX_MISSES = 10_000;

  /** Tells a shared schema that nothing uses yet from other JSON, such as an example message. */
  private static final Pattern SCHEMA_SIGN = Pattern.compile("\"\\$(?:schema|id|ref|defs)\"");

  private final Source source;
  private final Library library;
  private final Map<ContractId, Supplier<Optional<ContractSchema>>> known =
      new ConcurrentHashMap<>();
  private final Set<ContractId> misses = ConcurrentHashMap.newKeySet();
  private volatile @Nullable SortedMap<String, SortedMap<Version, String>> listing;
  private volatile @Nullable Map<String, List<String>> namesByAlias;

  private Contracts(Source source) {
    this.source = source;
    this.library = new Library(source, false);
  }

  /** The contracts under {@code contracts/} in all the folders and jars of a class path. */
  public static Contracts onClassPath(ClassLoader loader) {
    return new Contracts(new ClassPathSource(loader));
  }

  /**
   * The contracts in a folder, which holds a folder for each.
   *
   * @throws ContractException if there is no such folder
   */
  public static Contracts inFolder(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new ContractException(folder + ": no such folder");
    }
    return new Contracts(new FolderSource(folder, folder, FolderSource.ANY_DEPTH));
  }

  /** Contracts given as texts, by paths such as {@code order.placed/1.0.json}. */
  public static Contracts of(Map<String, String> textByRelativePath) {
    return new Contracts(Source.of(textByRelativePath));
  }

  /**
   * Loads one schema file of any name. Its references may reach its own folder and those beside it.
   * Unless it is named as a version is, its id is made of its name and version 0.0.
   *
   * @throws ContractException if it is missing or wrong
   */
  public static ContractSchema load(Path schemaFile) {
    if (!Files.isRegularFile(schemaFile)) {
      throw new ContractException(schemaFile
          + (Files.isDirectory(schemaFile) ? ": a folder, not a file" : ": no such file"));
    }
    Path file = schemaFile.toAbsolutePath().normalize();
    Path folder = Objects.requireNonNull(file.getParent());
    boolean isRoot = folder.endsWith("contracts") || Files.exists(folder.resolve(Dialects.FILE));
    Path root = isRoot || folder.getParent() == null ? folder : folder.getParent();
    String path = FolderSource.relative(root, file);
    Optional<ContractId> id = VersionFiles.idOf(path);
    Source around = id.isPresent() || root.endsWith("contracts")
        ? new FolderSource(root, root, 4)
        : new FolderSource(root, folder, 2);
    String name = Excerpt.line(
            file.getFileName().toString().replaceFirst("(?<=.)\\.[^.]*$", ""), 100)
        .replaceAll("[^\\w-]", "_");
    return new ContractSchema(
        id.orElse(new ContractId(name, new Version(0, 0, 0))),
        new Library(around, false),
        path,
        id.map(found -> new Contracts(around).settings(found.name()))
            .orElse(ContractSettings.DEFAULT));
  }

  /**
   * A version's schema.
   *
   * @throws ContractException if there is none, or its files are wrong
   */
  public ContractSchema get(ContractId id) {
    return find(id).orElseThrow(() -> new ContractException(whyMissing(id)));
  }

  /**
   * A version's schema, if there is one. Asking again is cheap, whatever the answer.
   *
   * @throws ContractException if its files are wrong
   */
  public Optional<ContractSchema> find(ContractId id) {
    Supplier<Optional<ContractSchema>> answer = known.get(id);
    if (answer == null && !misses.contains(id)) {
      answer = lookUp(id);
    }
    return answer == null ? Optional.empty() : answer.get();
  }

  private synchronized @Nullable Supplier<Optional<ContractSchema>> lookUp(ContractId id) {
    if (!known.containsKey(id)) {
      try {
        Optional<ContractSchema> schema =
            fileOf(id).map(path -> new ContractSchema(id, library, path, settings(id.name())));
        if (schema.isPresent()) {
          known.put(id, () -> schema);
        } else {
          if (misses.size() >= MAX_MISSES) {
            misses.clear();
          }
          misses.add(id);
        }
      } catch (ContractException e) {
        known.put(id, () -> {
          throw new ContractException(e.problems());
        });
      }
    }
    return known.get(id);
  }

  private Optional<String> fileOf(ContractId id) {
    // Where file names ignore case, one file answers to both 1.0.json and 1.0.JSON.
    Map<List<String>, String> files = new LinkedHashMap<>();
    for (String path : VersionFiles.pathsOf(id)) {
      source
          .read(path)
          .ifPresent(text -> files.putIfAbsent(List.of(path.toLowerCase(Locale.ROOT), text), path));
    }
    if (files.size() > 1) {
      throw new ContractException(twoFiles(id, files.values()));
    }
    return files.values().stream()
        .findFirst()
        .or(() -> Optional.ofNullable(listing().get(id.name()))
            .map(versions -> versions.get(id.version())));
  }

  private String twoFiles(ContractId id, Collection<String> paths) {
    return paths.stream().sorted().map(source::label).collect(Collectors.joining(" and "))
        + " are the same version, " + id + "; keep one";
  }

  private String whyMissing(ContractId id) {
    List<Version> versions = versions(id.name());
    String misnamed = source.paths().stream()
        .filter(path -> path.startsWith(id.name() + "/") && VersionFiles.isMisnamed(path))
        .map(path -> "; " + misnamed(path))
        .collect(Collectors.joining());
    return "no contract " + id + ": there is no "
        + source.label(id.name() + "/" + id.version() + ".json") + misnamed
        + (versions.isEmpty()
            ? Spelling.hint(id.name(), names())
            : "; its versions are " + versions);
  }

  private String misnamed(String path) {
    return source.label(path) + " is not read: a version is a JSON file at "
        + source.label("NAME/MAJOR.MINOR.json") + ", where NAME is dotted words";
  }

  /** The names of the contracts that have a version. */
  public SortedSet<String> names() {
    return Collections.unmodifiableSortedSet(new TreeSet<>(listing().keySet()));
  }

  /** A contract's versions, oldest first; none for an unknown name. */
  public List<Version> versions(String name) {
    return List.copyOf(
        listing().getOrDefault(name, Collections.emptySortedMap()).keySet());
  }

  private SortedMap<String, SortedMap<Version, String>> listing() {
    SortedMap<String, SortedMap<Version, String>> found = listing;
    if (found == null) {
      found = new TreeMap<>();
      for (String path : source.paths()) {
        Optional<ContractId> id = VersionFiles.idOf(path);
        if (id.isPresent()) {
          found
              .computeIfAbsent(id.get().name(), unused -> new TreeMap<>())
              .put(id.get().version(), path);
        }
      }
      listing = found;
    }
    return found;
  }

  /**
   * A contract's settings, which are the defaults if it has no file for them.
   *
   * @throws ContractException if the file is wrong
   */
  public ContractSettings settings(String name) {
    if (!ContractId.isName(name)) {
      return ContractSettings.DEFAULT;
    }
    String path = name + "/" + ContractSettings.FILE;
    return source
        .read(path)
        .map(text -> ContractSettings.parse(source.label(path), text))
        .orElse(ContractSettings.DEFAULT);
  }

  /**
   * The name of the contract that has this alias, or else the text itself. A contract's own name
   * comes first.
   *
   * @throws ContractException if several contracts claim the alias
   */
  public String nameOf(String nameOrAlias) {
    List<String> owners = namesByAlias().get(nameOrAlias);
    if (owners == null || listing().containsKey(nameOrAlias)) {
      return nameOrAlias;
    }
    if (owners.size() > 1) {
      throw new ContractException(sharedAlias(nameOrAlias, owners));
    }
    return owners.get(0);
  }

  private String sharedAlias(String alias, List<String> owners) {
    return owners.stream()
            .map(name -> source.label(name + "/" + ContractSettings.FILE))
            .collect(Collectors.joining(" and "))
        + ": the alias " + Excerpt.quoted(alias) + " stands for more than one contract";
  }

  private Map<String, List<String>> namesByAlias() {
    Map<String, List<String>> found = namesByAlias;
    if (found == null) {
      found = new TreeMap<>();
      for (String name : names()) {
        try {
          for (String alias : Set.copyOf(settings(name).aliases())) {
            found.computeIfAbsent(alias, unused -> new ArrayList<>()).add(name);
          }
        } catch (ContractException e) {
          // One contract's broken settings must not stop the messages of others; problems() reports
          // them.
        }
      }
      namesByAlias = found;
    }
    return found;
  }

  /** Loads every file, and returns every mistake in them. */
  public List<String> problems() {
    Set<String> problems = new LinkedHashSet<>();
    collect(problems, () -> Dialects.mappings(source));
    Map<ContractId, List<String>> files = new LinkedHashMap<>();
    source
        .paths()
        .forEach(path -> VersionFiles.idOf(path)
            .ifPresent(
                id -> files.computeIfAbsent(id, unused -> new ArrayList<>()).add(path)));
    Set<String> used = new HashSet<>();
    files.forEach((id, paths) -> {
      if (paths.size() > 1) {
        problems.add(twoFiles(id, paths));
      }
      paths.forEach(path ->
          collect(problems, () -> used.addAll(library.files(library.load(path)).keySet())));
    });
    for (String path : source.schemaPaths()) {
      collect(problems, () -> {
        if (!used.contains(path)
            && source.read(path).filter(SCHEMA_SIGN.asPredicate()).isPresent()) {
          library.load(path);
        }
      });
    }
    for (String path : source.paths()) {
      // What lies in a folder within a contract's own, such as its examples, is not meant as a
      // version.
      String[] parts = path.split("/", -1);
      if (VersionFiles.isMisnamed(path)
          && !used.contains(path)
          && !(parts.length > 2 && listing().containsKey(parts[0]))) {
        problems.add(misnamed(path));
      } else if (path.matches("(?i)[^/]+/contracts?\\.properties(?:\\.txt)?")
          && !path.endsWith("/" + ContractSettings.FILE)) {
        problems.add(source.label(path) + " is not read: a contract's settings are in "
            + ContractSettings.FILE);
      }
    }
    names().forEach(name -> collect(problems, () -> settings(name)));
    namesByAlias().forEach((alias, owners) -> {
      if (owners.size() > 1 || (listing().containsKey(alias) && !owners.contains(alias))) {
        problems.add(sharedAlias(alias, owners));
      }
    });
    return List.copyOf(problems);
  }

  private static void collect(Set<String> problems, Runnable step) {
    try {
      step.run();
    } catch (ContractException e) {
      problems.addAll(e.problems());
    }
  }
}
