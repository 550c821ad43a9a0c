package dev.tidings.contracts;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A contract's settings, from the optional {@code contract.properties} beside its versions.
 *
 * @param mode the compatibility that its versions keep
 * @param versionField the dotted path of a field that holds the version, whose changes do not count
 * @param acceptedRenames renames that are meant, each as {@code old.path->new.path}
 * @param aliases other names by which messages may call the contract
 */
public record ContractSettings(
    Mode mode, Optional<String> versionField, List<String> acceptedRenames, List<String> aliases) {
  /** The settings of a contract that has no file for them. */
  public static final ContractSettings DEFAULT =
      new ContractSettings(Mode.FULL, Optional.empty(), List.of(), List.of());

  /** The name of the file. */
  public static final String FILE = "contract.properties";

  private static final List<String> KEYS =
      List.of("compatibility", "version-field", "accepted-renames", "aliases");
  private static final List<String> MODES = List.of("full", "backward", "forward", "none");

  public ContractSettings {
    acceptedRenames = List.copyOf(acceptedRenames);
    aliases = List.copyOf(aliases);
  }

  static ContractSettings parse(String file, String text) {
    List<String> problems = new ArrayList<>();
    Map<String, String> values = entries(text, problems);
    String mode = values.getOrDefault("compatibility", "full").toLowerCase(Locale.ROOT);
    if (!MODES.contains(mode)) {
      problems.add("compatibility is " + Excerpt.quoted(mode) + ", not one of " + MODES
          + Spelling.hint(mode, MODES));
    }
    Optional<String> versionField =
        Optional.ofNullable(values.get("version-field")).filter(path -> !path.isEmpty());
    if (versionField.isPresent() && ("." + versionField.get() + ".").contains("..")) {
      problems.add("version-field is " + Excerpt.quoted(versionField.get())
          + ", not a dotted path such as meta.version");
    }
    List<String> renames =
        list(values.getOrDefault("accepted-renames", "").replaceAll("\\s*->\\s*", "->"));
    renames.stream()
        .filter(rename -> !rename.matches("[^>]+->[^>]+"))
        .forEach(rename -> problems.add(
            "accepted-renames has " + Excerpt.quoted(rename) + ", not old.path->new.path"));
    if (!problems.isEmpty()) {
      throw new ContractException(
          problems.stream().map(problem -> file + ": " + problem).toList());
    }
    return new ContractSettings(
        Mode.valueOf(mode.toUpperCase(Locale.ROOT)),
        versionField,
        renames,
        list(values.getOrDefault("aliases", "")));
  }

  private static Map<String, String> entries(String text, List<String> problems) {
    Map<String, String> values = new HashMap<>();
    // Properties alone would let the last of two equal keys win in silence.
    Properties reader = new Properties() {
      @Override
      public synchronized @Nullable Object put(Object name, Object value) {
        String key = name.toString().toLowerCase(Locale.ROOT);
        String setting = value.toString().strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
        if (!KEYS.contains(key)) {
          String hint = Spelling.hint(key, KEYS);
          problems.add("unknown key " + Excerpt.quoted(key)
              + (hint.isEmpty() ? "; the keys are " + KEYS : hint));
        } else if (setting.matches(".*\\s#.*")) {
          problems.add(key + " is followed by a comment, which needs a line of its own");
        } else if (!setting.equals(values.getOrDefault(key, setting))) {
          problems.add(key + " is set twice");
        } else {
          values.put(key, setting);
        }
        return null;
      }
    };
    try {
      reader.load(new StringReader(text.replaceAll("\\h", " ")));
    } catch (IOException | IllegalArgumentException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    return values;
  }

  private static List<String> list(String text) {
    return Arrays.stream(text.split(",", -1))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }
}
