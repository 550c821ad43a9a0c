package dev.tidings.contracts;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How the files of versions are named: {@code <name>/1.2.json}, and the near misses that can only
 * mean the same.
 */
final class VersionFiles {
  private static final Pattern VERSION = Pattern.compile("(?i)v?([0-9]+(?:\\.[0-9]+){0,2})\\.json");
  private static final Pattern ATTEMPT = Pattern.compile(
      "(?i)(?:[^/]+/)*v?[0-9]+(?:[._,-][0-9]+)*(?:[.+-][\\w.-]+)?\\.(?:json[c5]?|ya?ml|json\\.txt)");
  private static final Pattern BACKUP = Pattern.compile(
      "(?i)(?:(?: - |[ -])copy(?: ?[0-9]+)?| ?\\([^/]*\\)| [0-9]+|[._-](?:bak|old|orig|backup))\\.json$");

  private VersionFiles() {}

  /** The version that a file's name, without its folder, stands for. */
  static Optional<Version> versionOf(String fileName) {
    Matcher matcher = VERSION.matcher(fileName);
    if (!matcher.matches()) {
      return Optional.empty();
    }
    try {
      return Optional.of(Version.parse(
          matcher.group(1).contains(".") ? matcher.group(1) : matcher.group(1) + ".0"));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  static Optional<ContractId> idOf(String path) {
    int slash = path.indexOf('/');
    String name = path.substring(0, Math.max(0, slash));
    return ContractId.isName(name)
        ? versionOf(path.substring(slash + 1)).map(version -> new ContractId(name, version))
        : Optional.empty();
  }

  /** The paths to try for a version, so that it is found without a listing. */
  static List<String> pathsOf(ContractId id) {
    Version version = id.version();
    List<String> stems = new ArrayList<>(List.of(version.toString()));
    if (version.patch() == 0) {
      stems.add(version + ".0");
      if (version.minor() == 0) {
        stems.add(Integer.toString(version.major()));
      }
    }
    return stems.stream()
        .flatMap(stem -> Stream.of(stem + ".json", "v" + stem + ".json", stem + ".JSON"))
        .map(file -> id.name() + "/" + file)
        .toList();
  }

  /** Whether a file seems meant as a version, yet is not read as one. */
  static boolean isMisnamed(String path) {
    return idOf(path).isEmpty()
        && originalOf(path).isEmpty()
        && ATTEMPT.matcher(path).matches();
  }

  /**
   * The file that this one is a copy of, if it is named as file managers and people name copies.
   */
  static Optional<String> originalOf(String path) {
    return Optional.of(BACKUP.matcher(path).replaceFirst(".json"))
        .filter(original -> !original.equals(path));
  }
}
