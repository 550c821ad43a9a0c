package dev.tidings.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Files as they lie in a contracts folder.
 *
 * @param files the text of each, by its path in the folder
 */
public record ContractFiles(Map<String, String> files) {
  private static final String META_SCHEMAS = "meta-schemas.json";

  /** The files of a version, and those of its contract's settings unless they are the defaults. */
  public static ContractFiles of(
      String name, ContractSettings settings, Map<String, String> schemaFiles) {
    Map<String, String> files = new TreeMap<>(schemaFiles);
    addSettings(files, name, settings);
    return new ContractFiles(files);
  }

  static void addSettings(Map<String, String> files, String name, ContractSettings settings) {
    if (!settings.equals(ContractSettings.DEFAULT)) {
      files.put(name + "/" + ContractSettings.FILE, text(settings));
    }
  }

  /** Settings as {@code contract.properties} spells them. */
  public static String text(ContractSettings settings) {
    return line("compatibility", settings.mode().name().toLowerCase(Locale.ROOT))
        + line("version-field", settings.versionField().orElse(""))
        + line("accepted-renames", String.join(", ", settings.acceptedRenames()))
        + line("aliases", String.join(", ", settings.aliases()));
  }

  private static String line(String key, String value) {
    return value.isEmpty()
        ? ""
        : key + "=" + value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r") + "\n";
  }

  /**
   * These files and others.
   *
   * @throws ContractException if both have a file of one path, with different content
   */
  public ContractFiles and(ContractFiles other) {
    Map<String, String> all = new TreeMap<>(files);
    other.files.forEach(
        (path, text) -> all.merge(path, text, (ours, theirs) -> merge(path, ours, theirs)));
    return new ContractFiles(all);
  }

  private static String merge(String path, String ours, String theirs) {
    if (ours.equals(theirs)
        || (!path.endsWith(ContractSettings.FILE) && Json.parse(ours).equals(Json.parse(theirs)))) {
      return ours;
    }
    if (path.equals(META_SCHEMAS)) {
      return Json.parse(ours).asObject().setAll(Json.parse(theirs).asObject()).toPrettyString();
    }
    throw new ContractException(
        path
            + ": these versions were registered with different copies of this file, so they cannot share a folder");
  }

  /** The contracts in these files. */
  public Contracts contracts() {
    return Contracts.of(files);
  }

  /** Writes the files into a folder, leaving alone those that are up to date. */
  public void writeTo(Path folder) throws IOException {
    Path root = folder.toAbsolutePath().normalize();
    for (Map.Entry<String, String> entry : files.entrySet()) {
      Path file = root.resolve(entry.getKey()).normalize();
      if (!file.startsWith(root)) {
        throw new IOException(entry.getKey() + " lies outside " + folder);
      }
      byte[] content = entry.getValue().getBytes(UTF_8);
      if (!Files.exists(file) || !Arrays.equals(content, Files.readAllBytes(file))) {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.write(file, content);
      }
    }
  }
}
