package dev.tidings.registry.server.console;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Version;
import dev.tidings.contracts.compatibility.Comparison;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.server.api.Registry;
import dev.tidings.registry.server.api.Requests;
import dev.tidings.registry.server.schemas.Schemas;
import io.javalin.http.Context;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;

/**
 * Two versions side by side.
 *
 * @param lines a unified diff of their files, formatted alike; empty if it would be too long
 */
public record DiffPage(
    ContractInfo contract, Comparison comparison, List<Change> changes, List<String> lines) {
  /** A diff takes time in the square of the lines that differ. */
  private static final int MOST_LINES = 3_000;

  /** A field that one version lacks, or that differs. */
  public record Change(
      String path, @Nullable Field before, @Nullable Field after) {
    /** What happened to it. */
    public String kind() {
      return before == null ? "added" : after == null ? "removed" : "changed";
    }
  }

  static DiffPage of(Context request, Registry registry) {
    String name = request.pathParam("name");
    List<ContractVersion> pair = registry
        .database()
        .read(tables -> Stream.of("from", "to")
            .map(end -> Version.parse(Requests.required(request, end)))
            .sorted()
            .map(version -> tables.contracts().get(new ContractId(name, version)))
            .toList());
    ContractInfo contract =
        registry.database().read(tables -> tables.contracts().get(name));
    Schemas schemas = registry.schemas();
    ContractSchema old = schemas.load(pair.get(0));
    ContractSchema next = schemas.load(pair.get(1));
    return new DiffPage(
        contract,
        schemas.compare(
            schemas.handle(pair.get(0)), schemas.handle(pair.get(1)), contract.settings()),
        changes(old, next),
        lines(old, next));
  }

  /** Whether the versions are of one major, and so must pass the check. */
  public boolean sameMajor() {
    return comparison.oldVersion().major() == comparison.newVersion().major();
  }

  private static List<Change> changes(ContractSchema old, ContractSchema next) {
    Map<List<String>, Field> before = byPath(old);
    Map<List<String>, Field> after = byPath(next);
    return Stream.concat(after.keySet().stream(), before.keySet().stream())
        .distinct()
        .map(path -> new Change(
            path.isEmpty() ? "(the message)" : String.join(".", path),
            before.get(path),
            after.get(path)))
        .filter(change -> change.before() == null
            || change.after() == null
            || !change.before().summary().equals(change.after().summary()))
        .toList();
  }

  private static Map<List<String>, Field> byPath(ContractSchema schema) {
    return Field.of(schema).stream()
        .collect(Collectors.toMap(
            Field::path, field -> field, (first, second) -> first, LinkedHashMap::new));
  }

  private static List<String> lines(ContractSchema old, ContractSchema next) {
    List<String> before = text(old);
    List<String> after = text(next);
    return Math.max(before.size(), after.size()) > MOST_LINES
        ? List.of()
        : UnifiedDiffUtils.generateUnifiedDiff(
                old.file(), next.file(), before, DiffUtils.diff(before, after), 3)
            .stream()
            .skip(2)
            .toList();
  }

  private static List<String> text(ContractSchema schema) {
    return schema.files().entrySet().stream()
        .flatMap(file -> Stream.concat(
            file.getKey().equals(schema.file())
                ? Stream.empty()
                : Stream.of("", "// " + file.getKey()),
            pretty(Json.parse(file.getValue())).lines()))
        .toList();
  }

  /** JSON over several lines. */
  public static String pretty(JsonNode json) {
    return Json.mapper()
        .writer()
        .with(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Separators.Spacing.AFTER))
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE))
        .writeValueAsString(json);
  }
}
