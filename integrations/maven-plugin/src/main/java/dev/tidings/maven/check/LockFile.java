package dev.tidings.maven.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The fingerprints of released versions: sorted, and one a line, so that branches merge. */
final class LockFile {
  private static final String HEADER =
      "# Released contract versions, which may not change. 'mvn tidings:release' adds to them.";
  private static final Pattern ENTRY = Pattern.compile("(\\S+)\\h+(\\p{XDigit}{64})(?:\\h*#.*)?");
  private static final Pattern MERGE_MARK = Pattern.compile("([<=>|])\\1{6,}(?: .*)?");

  /** A released version, with its line and the comments above it as they were written. */
  private record Entry(String fingerprint, String text) {}

  private final Path file;
  private final SortedMap<ContractId, Entry> entries =
      new TreeMap<>(Comparator.comparing(ContractId::name).thenComparing(ContractId::version));
  private final StringBuilder comments = new StringBuilder();
  private boolean hasMergeMarks;

  private LockFile(Path file) {
    this.file = file;
  }

  /** Reads the file, if there is one, and reports the lines that make no sense. */
  static LockFile read(Path file, Report report) throws IOException {
    LockFile lock = new LockFile(file);
    if (!Files.exists(file)) {
      return lock;
    }
    String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
    if (text.contains("\0")) {
      report.error(file + " is not UTF-8; save it as UTF-8");
      return lock;
    }
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        lock.take(lines.get(i).replaceAll("\\h", " ").strip());
      } catch (IllegalArgumentException e) {
        report.error(file + ":" + (i + 1) + ": " + e.getMessage());
      }
    }
    if (lock.hasMergeMarks) {
      report.warn(file
          + " has the marks of a merge, and both sides count; 'mvn tidings:release' tidies it");
    }
    return lock;
  }

  private void take(String line) {
    Matcher entry = ENTRY.matcher(line);
    if (line.isEmpty() || line.equals(HEADER)) {
      return;
    }
    if (line.startsWith("#")) {
      comments.append(line).append('\n');
    } else if (MERGE_MARK.matcher(line).matches()) {
      hasMergeMarks = true;
    } else if (entry.matches()) {
      ContractId id = ContractId.parse(entry.group(1));
      String fingerprint = entry.group(2).toLowerCase(Locale.ROOT);
      Entry earlier = entries.putIfAbsent(id, new Entry(fingerprint, comments + line));
      comments.setLength(0);
      if (earlier != null && !earlier.fingerprint().equals(fingerprint)) {
        throw new IllegalArgumentException(
            id + " is released twice, with different content, as when two branches take one number;"
                + " keep the line of the one that shipped, and give the other a new version");
      }
    } else {
      throw new IllegalArgumentException(
          "expected NAME:VERSION, a space, and a fingerprint of 64 hex digits");
    }
  }

  boolean has(ContractId id) {
    return entries.containsKey(id);
  }

  Map<ContractId, String> fingerprints() {
    Map<ContractId, String> fingerprints = new LinkedHashMap<>();
    entries.forEach((id, entry) -> fingerprints.put(id, entry.fingerprint()));
    return fingerprints;
  }

  /** Adds versions and saves the file, unless that would change nothing. */
  void add(List<ContractSchema> schemas) throws IOException {
    if (schemas.isEmpty() && !hasMergeMarks) {
      return;
    }
    for (ContractSchema schema : schemas) {
      entries.put(
          schema.id(), new Entry(schema.fingerprint(), schema.id() + " " + schema.fingerprint()));
    }
    String lines =
        entries.values().stream().map(entry -> entry.text() + "\n").collect(Collectors.joining());
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Path next = Files.writeString(
        file.resolveSibling(file.getFileName() + ".new"), HEADER + "\n" + lines + comments);
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
