package dev.tidings.maven.generate;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes any text safe in a doc comment. */
final class Javadoc {
  /** What would start HTML, a tag or a Unicode escape, or end the comment. */
  private static final Pattern ACTIVE =
      Pattern.compile("[&<>@\\\\]|(?<=\\*)/|^[*/]", Pattern.MULTILINE);

  private Javadoc() {}

  static String of(String text) {
    String lines = text.strip()
        .lines()
        .map(line -> line.replaceAll("\\p{Cntrl}", " ").strip())
        .collect(Collectors.joining("\n"));
    return ACTIVE
        .matcher(lines)
        .replaceAll(match -> entity(match.group().charAt(0)))
        .replaceAll("\n{2,}", "\n\n<p>");
  }

  private static String entity(char c) {
    return switch (c) {
      case '&' -> "&amp;";
      case '<' -> "&lt;";
      case '>' -> "&gt;";
      default -> "&#" + (int) c + ";";
    };
  }
}
