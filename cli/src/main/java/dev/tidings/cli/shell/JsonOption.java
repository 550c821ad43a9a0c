package dev.tidings.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.contracts.Json;
import dev.tidings.contracts.Sensitive;
import dev.tidings.contracts.Violation;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code --json} option. */
public final class JsonOption {
  @Option(names = "--json", description = "Print JSON Lines.")
  boolean on;

  /** Starts a line of JSON. */
  public static ObjectNode object() {
    return Json.mapper().createObjectNode();
  }

  /** Returns the violations of a contract as JSON, with masked values if any may be sensitive. */
  public static ArrayNode of(List<Violation> violations, boolean sensitive) {
    ArrayNode all = Json.mapper().createArrayNode();
    violations.forEach(violation -> all.addObject()
        .put("path", violation.path())
        .put("rule", violation.rule())
        .put("value", sensitive ? Sensitive.MASK : violation.value())
        .put("message", violation.message()));
    return all;
  }

  /** Whether it was given. */
  public boolean on() {
    return on;
  }

  /** Prints a result: as one line of JSON, or else as these lines for people, which may be none. */
  public void print(Terminal terminal, JsonNode json, String... lines) {
    if (on) {
      terminal.print(new String(Json.write(json), UTF_8));
    } else {
      Arrays.stream(lines).forEach(terminal::print);
    }
  }

  /** Prints a line that is only for people, and so keeps it out of JSON Lines. */
  public void say(Terminal terminal, String line) {
    if (on) {
      terminal.note(line);
    } else {
      terminal.print(line);
    }
  }
}
