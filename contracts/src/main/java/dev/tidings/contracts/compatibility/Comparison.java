package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.Json;
import dev.tidings.contracts.Mode;
import dev.tidings.contracts.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Two versions of a contract, compared both ways.
 *
 * @param contract the contract's name
 * @param oldVersion the earlier version
 * @param newVersion the later version
 * @param mode which directions must be compatible
 * @param backward whether the new reader accepts all that the old writer may send
 * @param forward whether the old reader accepts all that the new writer may send
 * @param renames the optional fields that seem to have been renamed
 * @param warnings the warnings on both schemas
 */
public record Comparison(
    String contract,
    Version oldVersion,
    Version newVersion,
    Mode mode,
    Finding backward,
    Finding forward,
    List<Rename> renames,
    List<Warning> warnings) {
  private static final int WITNESS_LENGTH = 2_000;

  public Comparison {
    renames = List.copyOf(renames);
    warnings = List.copyOf(warnings);
  }

  /**
   * Whether each direction that the mode asks for is proved compatible, and each suspected rename
   * is accepted. With {@link Mode#NONE} everything passes.
   */
  public boolean passes() {
    return (backward.isCompatible() || !needs(Mode.BACKWARD))
        && (forward.isCompatible() || !needs(Mode.FORWARD))
        && (mode == Mode.NONE || renames.stream().allMatch(Rename::accepted));
  }

  /** The comparison as {@code tidings check --json} prints it. */
  public ObjectNode toJson() {
    ObjectNode json = Json.mapper()
        .createObjectNode()
        .put("contract", contract)
        .put("old", oldVersion.toString())
        .put("new", newVersion.toString());
    json.set("backward", backward.toJson());
    json.set("forward", forward.toJson());
    json.put("mode", modeName()).put("passes", passes());
    ArrayNode renamed = json.putArray("renames");
    renames.forEach(it -> renamed
        .addObject()
        .put("from", it.from())
        .put("to", it.to())
        .put("accepted", it.accepted()));
    ArrayNode warned = json.putArray("warnings");
    warnings.forEach(
        it -> warned.addObject().put("location", it.location()).put("message", it.message()));
    return json;
  }

  /**
   * A report for people: a headline, and for each problem its path, what changed, who breaks, a
   * witness and the way out. Warnings are left to the caller, since they repeat from pair to pair.
   */
  public String describe() {
    List<String> lines = new ArrayList<>();
    lines.add("%s%s: %s (backward %s, forward %s; mode %s)"
        .formatted(
            contract,
            isNumbered() ? " " + oldVersion + " -> " + newVersion : "",
            passes() ? "passes" : "fails",
            backward.verdict(),
            forward.verdict(),
            modeName()));
    describe(
        backward,
        Mode.BACKWARD,
        "new readers" + tag(newVersion),
        "old writers" + tag(oldVersion),
        lines);
    describe(
        forward,
        Mode.FORWARD,
        "old readers" + tag(oldVersion),
        "new writers" + tag(newVersion),
        lines);
    for (Rename rename : renames) {
      if (!rename.accepted()) {
        lines.add("  %s: '%s' seems to be renamed to '%s'"
            .formatted(mode == Mode.NONE ? "note" : "error", rename.from(), rename.to()));
        lines.add(
            "    breaks:  nothing is refused, but readers of the other version lose the value");
        lines.add("    way out: keep both fields, or add " + rename
            + " to accepted-renames in contract.properties");
      }
    }
    return String.join("\n", lines);
  }

  private void describe(
      Finding finding, Mode direction, String readers, String writers, List<String> lines) {
    if (finding.isCompatible()) {
      return;
    }
    boolean sure = finding.verdict() == Verdict.INCOMPATIBLE;
    lines.add("  %s: %s: %s"
        .formatted(
            needs(direction) ? "error" : "note",
            sure ? finding.path() : "undecided",
            finding.reason()));
    lines.add("    breaks:  " + readers + (sure ? " refuse" : " may refuse") + " messages from "
        + writers);
    finding
        .witness()
        .ifPresent(
            witness -> lines.add("    witness: " + Explanation.excerpt(witness, WITNESS_LENGTH)));
    if (needs(direction)) {
      lines.add("    way out: " + finding.remedy() + "; or " + lastResort(direction));
    }
  }

  private String lastResort(Mode broken) {
    if (oldVersion.major() != newVersion.major()) {
      return "bridge the majors with an @Upcast method";
    }
    String major =
        "release it as " + (isNumbered() ? (newVersion.major() + 1) + ".0" : "a new major");
    if (broken == Mode.FORWARD && backward.isCompatible()) {
      return major + "; or, if readers are always upgraded first, set compatibility=backward";
    }
    if (broken == Mode.BACKWARD && forward.isCompatible()) {
      return major + "; or, if no old message is left to read, set compatibility=forward";
    }
    return major;
  }

  /** Two loose files have no versions to tell them apart. */
  private boolean isNumbered() {
    return !oldVersion.equals(newVersion);
  }

  private String tag(Version version) {
    return isNumbered() ? " (" + version + ")" : "";
  }

  private boolean needs(Mode direction) {
    return mode == Mode.FULL || mode == direction;
  }

  private String modeName() {
    return mode.name().toLowerCase(Locale.ROOT);
  }
}
