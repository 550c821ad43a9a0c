package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Violation;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** One verdict: whether a reader accepts all that a writer may send. */
final class Decision {
  /** The work that one verdict may take. */
  private static final long STEPS = 20_000_000;

  /** Room to follow thousands of definitions that refer to each other. */
  private static final long STACK_BYTES = 64L << 20;

  private static final List<String> COSTLY = List.of(
      "oneOf",
      "anyOf",
      "allOf",
      "not",
      "if",
      "$ref",
      "contains",
      "uniqueItems",
      "pattern",
      "patternProperties");

  private final ContractSchema writer;
  private final ContractSchema reader;
  private final String writerName;
  private final String readerName;
  private final Budget budget = new Budget(STEPS);
  private final Logic logic = new Logic(budget);
  private final Solver solver = new Solver(logic);
  private final Translator writes = new Translator(solver);
  private final Translator reads = new Translator(solver);

  private Decision(ContractSchema writer, ContractSchema reader) {
    this.writer = writer;
    this.reader = reader;
    boolean numbered = !writer.id().version().equals(reader.id().version());
    this.writerName = numbered ? writer.id().version().toString() : "the writer";
    this.readerName = numbered ? reader.id().version().toString() : "the reader";
  }

  /** Runs on a thread of its own, so that the verdict does not depend on the caller's stack. */
  static Finding decide(ContractSchema writer, ContractSchema reader, ContractSettings settings) {
    return CompletableFuture.supplyAsync(
            () -> new Decision(writer, reader).withinLimits(settings),
            task -> new Thread(null, task, "tidings-compatibility", STACK_BYTES).start())
        .join();
  }

  private Finding withinLimits(ContractSettings settings) {
    try {
      return decide(settings);
    } catch (Budget.Exhausted e) {
      return Finding.unknown("the work budget ran out" + suspects(writer, reader));
    } catch (StackOverflowError e) {
      return Finding.unknown("$ref leads too deep to follow");
    }
  }

  private Finding decide(ContractSettings settings) {
    Domain sendable =
        logic.and(writes.domain(writer.root()), new Declared(writes).domain(writer.root()));
    Domain readable = reads.domain(reader.root());
    Optional<VersionStamp> version =
        settings.versionField().flatMap(path -> VersionStamp.of(path, reader.shape(), logic));
    Domain goal = logic.and(
        sendable, logic.not(version.map(field -> field.forgive(readable)).orElse(readable)));

    JsonNode solution = solver.solve(goal);

    if (solution == null) {
      return Finding.compatible(readerName + " accepts all that " + writerName + " can send");
    }
    Optional<Doubt> doubt = Doubt.within(solution, budget);
    if (doubt.isPresent()) {
      return Finding.unknown(doubt.get().reason());
    }

    JsonNode witness = Witness.polish(solution, goal, writer.root(), writes);
    if (Witness.depth(witness) > Json.MAX_DEPTH) {
      return Finding.unknown("$ref leads to a difference that is nested too deeply to confirm");
    }
    JsonNode asRead = version.map(field -> field.forgive(witness)).orElse(witness);
    List<Violation> unsendable = writer.validateAsWriter(witness);
    List<Violation> refusals = reader.validateAsReader(asRead);
    if (refusals.isEmpty() && !reader.root().accepts(asRead)) {
      return Finding.unknown(
          "the reader's version-field is left out only if the contract's settings are given, and"
              + " the field is pinned by const or enum");
    }
    if (!unsendable.isEmpty() || refusals.isEmpty() || refusals.get(0).rule().equals("limit")) {
      return Finding.unknown("the validator does not confirm the witness "
          + Explanation.excerpt(witness, 200)
          + unsendable.stream()
              .findFirst()
              .map(violation -> ": " + violation)
              .orElseGet(() -> suspects(writer, reader)));
    }
    Explanation.Cause cause =
        new Explanation(reads, writerName, readerName).of(asRead, writer.root(), reader.root());
    return Finding.incompatible(cause, witness);
  }

  /** Names the keywords of the two schemas that multiply the work. */
  private static String suspects(ContractSchema writer, ContractSchema reader) {
    TreeSet<String> used = new TreeSet<>();
    for (ContractSchema schema : List.of(writer, reader)) {
      Warnings.subschemas(schema.root())
          .forEach(node -> COSTLY.stream().filter(node.json()::has).forEach(used::add));
    }
    return used.isEmpty() ? " (properties and items)" : " (" + String.join(", ", used) + ")";
  }
}
