package dev.tidings.maven.generate;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import javax.lang.model.SourceVersion;

/** Turns contracts into Java sources: {@code order.placed} 1.2 becomes {@code OrderPlacedV1}. */
public final class Generator {
  private final Contracts contracts;
  private final String packageName;

  /** Makes one that puts its types in one package. */
  public Generator(Contracts contracts, String packageName) {
    if (!SourceVersion.isName(packageName)) {
      throw new ContractException(
          "<packageName>: '" + packageName + "' is not the name of a Java package");
    }
    this.contracts = contracts;
    this.packageName = packageName;
  }

  /**
   * Gives a source file for each major version that is wanted.
   *
   * @param wanted each {@code NAME} for the newest version of every major, or {@code NAME:VERSION}
   *     for that one
   * @param keys each {@code CONTRACT=PROPERTY}, for a property to mark with {@code @Key} in every
   *     major that has it
   * @throws ContractException with every mistake in the lists and the schemas
   */
  public List<JavaFile> generate(List<String> wanted, List<String> keys) {
    Set<String> problems = new LinkedHashSet<>();
    Set<String> unusedKeys = new LinkedHashSet<>(keys);
    List<JavaFile> files = new ArrayList<>();
    Names names = new Names();
    select(wanted, problems).forEach((name, majors) -> {
      String stem = names.take(Names.type(name));
      majors.forEach((major, version) -> {
        try {
          ContractSchema schema = contracts.get(new ContractId(name, version));
          Set<String> marked = new HashSet<>();
          for (String key : keys) {
            propertyOf(key, schema).ifPresent(property -> {
              marked.add(property);
              unusedKeys.remove(key);
            });
          }
          files.add(file(schema, ClassName.get(packageName, stem + "V" + major), marked));
        } catch (ContractException e) {
          problems.addAll(e.problems());
          unusedKeys.removeIf(key -> key.startsWith(name));
        }
      });
    });
    unusedKeys.forEach(key -> problems.add("<keys>: '" + key
        + "' is not CONTRACT=PROPERTY for a top-level property of a generated record"));
    if (!problems.isEmpty()) {
      throw new ContractException(problems);
    }
    return files;
  }

  private static Optional<String> propertyOf(String key, ContractSchema schema) {
    String[] parts = key.strip().split("\\s*=\\s*", 2);
    boolean applies = parts.length == 2
        && parts[0].equals(schema.id().name())
        && Types.isRecord(schema.shape())
        && schema.shape().properties().containsKey(parts[1]);
    return applies ? Optional.of(parts[1]) : Optional.empty();
  }

  private JavaFile file(ContractSchema schema, ClassName name, Set<String> keys) {
    TypeSpec type =
        Types.of(schema, contracts.settings(schema.id().name()).versionField(), name, keys);
    return JavaFile.builder(packageName, type)
        .addFileComment("$L from $L. Edits will be lost.", SourceFolder.MARK, schema.id())
        .build();
  }

  /** The version of each major of each contract. */
  private Map<String, Map<Integer, Version>> select(List<String> wanted, Set<String> problems) {
    Map<String, Map<Integer, Version>> selected = new TreeMap<>();
    Map<String, ContractId> pinned = new HashMap<>();
    Consumer<ContractId> choose = id -> selected
        .computeIfAbsent(id.name(), unused -> new TreeMap<>())
        .put(id.version().major(), id.version());
    for (String entry : wanted) {
      String text = Objects.toString(entry, "").strip();
      if (text.contains(":")) {
        try {
          ContractId id = ContractId.parse(text);
          ContractId other = pinned.put(id.name() + ":" + id.version().major(), id);
          if (other != null && !other.equals(id)) {
            problems.add("<contracts>: " + other + " and " + id
                + " are of one major, which has one record; keep one");
          }
        } catch (IllegalArgumentException e) {
          problems.add("<contracts>: " + e.getMessage());
        }
      } else if (contracts.versions(text).isEmpty()) {
        problems.add("<contracts>: there is no contract '" + text
            + "' in this module or its dependencies, which have " + contracts.names());
      } else {
        contracts.versions(text).forEach(version -> choose.accept(new ContractId(text, version)));
      }
    }
    pinned.values().forEach(choose);
    return selected;
  }
}
