package dev.tidings.contracts;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * Where contract files are kept. Paths are relative to the contracts' root, with {@code /} between
 * their parts.
 */
interface Source {
  /**
   * A file's text, without a byte order mark; a file that cannot be read is a
   * {@link ContractException}.
   */
  Optional<String> read(String path);

  /** The files that can be listed, less the hidden ones. */
  NavigableSet<String> paths();

  /** What a message calls the file. */
  String label(String path);

  /** The files that may hold a schema. */
  default List<String> schemaPaths() {
    return paths().stream()
        .filter(
            path -> path.toLowerCase(Locale.ROOT).endsWith(".json") && !path.equals(Dialects.FILE))
        .filter(path -> VersionFiles.originalOf(path).filter(paths()::contains).isEmpty())
        .toList();
  }

  default JsonNode parse(String path, String text) {
    try {
      return Json.parse(text);
    } catch (Json.Malformed e) {
      throw new ContractException(label(path) + ": " + e.getMessage());
    }
  }

  default String decode(String path, byte[] bytes) {
    try {
      return Json.withoutMark(Json.decode(bytes).toString());
    } catch (Json.Malformed e) {
      throw new ContractException(label(path) + ": " + e.getMessage() + "; save the file as UTF-8");
    }
  }

  static boolean isInside(String path) {
    return !path.isEmpty()
        && !path.startsWith("/")
        && !path.contains("\\")
        && !("/" + path + "/").contains("/../");
  }

  /** Whether the file, or a folder above it, is one that a system or an editor leaves behind. */
  static boolean isHidden(String path) {
    String rooted = "/" + path;
    return rooted.contains("/.") || rooted.contains("/__MACOSX/") || rooted.contains("/~");
  }

  static Source of(Map<String, String> textByPath) {
    Map<String, String> files = Map.copyOf(textByPath);
    NavigableSet<String> paths = new TreeSet<>(files.keySet());
    paths.removeIf(Source::isHidden);
    return new Source() {
      @Override
      public Optional<String> read(String path) {
        return Optional.ofNullable(files.get(path)).map(Json::withoutMark);
      }

      @Override
      public NavigableSet<String> paths() {
        return paths;
      }

      @Override
      public String label(String path) {
        return path;
      }
    };
  }
}
