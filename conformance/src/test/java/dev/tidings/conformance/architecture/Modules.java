package dev.tidings.conformance.architecture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The sources of a Maven project's modules. Sources rather than classes, because no one module has
 * all the others and their tests on its class path, and a constant leaves no trace of its class.
 */
final class Modules {
  private static final Pattern MODULE = Pattern.compile("<module>(.+?)</module>");
  private static final Pattern PACKAGE = Pattern.compile("(?m)^package ([\\w.]+);");
  private static final Pattern INTERNAL = Pattern.compile("^.*?\\.internal\\b");
  private static final Pattern QUALIFIED =
      Pattern.compile("(?<![\\w.])([a-z][a-z0-9_.]*)\\.[A-Z*]");
  private static final Pattern COMMENT_OR_LITERAL = Pattern.compile("(?s)//[^\\n]*|/\\*.*?\\*/"
      + "|\"\"\".*?\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'");

  private record Source(String module, Path path, String text) {
    boolean isMainJava() {
      return path.startsWith(Path.of(module, "src", "main")) && path.toString().endsWith(".java");
    }

    String packageName() {
      return firstGroups(PACKAGE, text).findFirst().orElse("");
    }
  }

  private final List<Source> sources = new ArrayList<>();

  Modules(Path root) throws IOException {
    for (String module :
        firstGroups(MODULE, Files.readString(root.resolve("pom.xml"))).toList()) {
      Path folder = root.resolve(module).resolve("src");
      try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          sources.add(
              new Source(module, root.relativize(file), Files.readString(file, ISO_8859_1)));
        }
      }
    }
  }

  /** Returns each package that is named internal, with the module that it belongs to. */
  Map<String, String> internals() {
    Map<String, String> owners = new TreeMap<>();
    sources.stream()
        .filter(Source::isMainJava)
        .forEach(source -> INTERNAL
            .matcher(source.packageName())
            .results()
            .forEach(name -> owners.putIfAbsent(name.group(), source.module())));
    return owners;
  }

  /** Returns the files that name another module's internals: in code, in a string or as a path. */
  List<Path> usersOfInternals() {
    Map<String, String> internals = internals();
    return sources.stream()
        .filter(source -> {
          String text = source.text().replaceAll("\"\\s*\\+\\s*\"", "").replace('/', '.');
          return internals.entrySet().stream()
              .anyMatch(
                  each -> !each.getValue().equals(source.module()) && text.contains(each.getKey()));
        })
        .map(Source::path)
        .toList();
  }

  /** Returns, for each package of main source, the packages that it uses. */
  Map<String, Set<String>> dependencies() {
    Map<String, Set<String>> uses = new TreeMap<>();
    for (Source source : sources) {
      if (source.isMainJava()) {
        String from = source.packageName();
        Set<String> used = uses.computeIfAbsent(from, name -> new TreeSet<>());
        firstGroups(QUALIFIED, COMMENT_OR_LITERAL.matcher(source.text()).replaceAll(" "))
            .filter(to -> !to.equals(from))
            .forEach(used::add);
      }
    }
    return uses;
  }

  /** Returns one cycle for each dependency that closes one. */
  List<String> cycles() {
    Map<String, Set<String>> uses = dependencies();
    List<String> cycles = new ArrayList<>();
    Set<String> visited = new HashSet<>();
    uses.keySet().forEach(name -> visit(List.of(name), uses, visited, cycles));
    return cycles;
  }

  private static void visit(
      List<String> path, Map<String, Set<String>> uses, Set<String> visited, List<String> cycles) {
    String last = path.get(path.size() - 1);
    if (path.indexOf(last) < path.size() - 1) {
      cycles.add(String.join(" -> ", path.subList(path.indexOf(last), path.size())));
    } else if (visited.add(last)) {
      for (String next : uses.getOrDefault(last, Set.of())) {
        visit(Stream.concat(path.stream(), Stream.of(next)).toList(), uses, visited, cycles);
      }
    }
  }

  private static Stream<String> firstGroups(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1));
  }
}
