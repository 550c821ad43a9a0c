package dev.tidings.maven.project;

import dev.tidings.contracts.Json;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** JSON for files that people read, the same on every system. */
public final class PrettyJson {
  private PrettyJson() {}

  /** Gives the value as indented text with a final newline. */
  public static String of(Object value) {
    DefaultPrettyPrinter printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator(""))
        .withObjectIndenter(new DefaultIndenter("  ", "\n"));
    return Json.mapper().writer().with(printer).writeValueAsString(value) + "\n";
  }
}
