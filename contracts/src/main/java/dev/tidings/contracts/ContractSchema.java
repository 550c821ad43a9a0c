package dev.tidings.contracts;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The schema of one version of a contract, ready to validate with. Threads may share it. */
public final class ContractSchema {
  private final ContractId id;
  private final String path;
  private final ContractSettings settings;
  private final SchemaNode root;
  private final Map<String, String> files;
  private final WriterRule writerRule;
  private final Shape shape;
  private volatile @Nullable Sensitive sensitive;
  private final @Nullable VersionField versionField;

  ContractSchema(ContractId id, Library library, String path, ContractSettings settings) {
    this.path = path;
    this.settings = settings;
    Document document = library.load(path);
    this.id = id;
    this.root = document.root();
    this.files = library.files(document);
    this.writerRule = new WriterRule(root);
    this.shape = Shape.of(root);
    this.versionField =
        settings.versionField().map(field -> new VersionField(field, shape)).orElse(null);
  }

  /** The settings that it was loaded with. */
  public ContractSettings settings() {
    return settings;
  }

  /** The contract and the version. */
  public ContractId id() {
    return id;
  }

  /**
   * How a message breaks the schema, with {@code format} asserted: nothing if it is valid, and a
   * few ways at most. The contract's {@code version-field} may hold any other version.
   */
  public List<Violation> validateAsReader(JsonNode message) {
    return masked(violations(
        versionField == null
            ? Validation.failures(root, message)
            : versionField.failures(root, message)));
  }

  private List<Violation> masked(List<Violation> violations) {
    return violations.isEmpty()
        ? violations
        : violations.stream()
            .map(it ->
                new Violation(sensitive().maskPath(it.path()), it.rule(), it.value(), it.message()))
            .toList();
  }

  /** The values that it marks as sensitive. */
  public Sensitive sensitive() {
    Sensitive found = sensitive;
    if (found == null) {
      found = Sensitive.in(List.of(this));
      sensitive = found;
    }
    return found;
  }

  private static List<Violation> violations(List<Validation.Failure> failures) {
    return failures.isEmpty()
        ? List.of()
        : failures.stream()
            .map(Validation.Failure::violation)
            .distinct()
            .limit(Violation.LIMIT)
            .toList();
  }

  /**
   * As {@link #validateAsReader}, and besides, a writer may send only the properties that the
   * schema declares.
   */
  public List<Violation> validateAsWriter(JsonNode message) {
    List<Violation> broken = violations(Validation.failures(root, message));
    if (broken.isEmpty()) {
      return masked(writerRule.check(message, true));
    }
    return masked(Stream.concat(broken.stream(), writerRule.check(message, false).stream())
        .distinct()
        .limit(Violation.LIMIT)
        .toList());
  }

  /** The whole schema, as written. */
  public SchemaNode root() {
    return root;
  }

  /** What a message may hold, in outline. */
  public Shape shape() {
    return shape;
  }

  /** The file's path among the contracts, such as {@code order.placed/1.0.json}. */
  public String file() {
    return root.document().path();
  }

  /**
   * The text of this file and of all that it needs, by path: enough for {@link Contracts#of} to
   * load it again. That includes {@code meta-schemas.json} if a file relies on it.
   */
  public Map<String, String> files() {
    return files;
  }

  /**
   * A SHA-256 of this file and all that it needs, in hex. Whitespace, the order of keys and the
   * spelling of numbers make no difference.
   */
  public String fingerprint() {
    return Fingerprint.of(path, files);
  }

  @Override
  public String toString() {
    return id.toString();
  }
}
