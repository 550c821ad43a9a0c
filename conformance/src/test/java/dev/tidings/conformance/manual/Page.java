package dev.tidings.conformance.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown file of the manual. */
record Page(Path file, String text) {
  private static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^( *)```(\\w*)\n(.*?)^\\1```$");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+://)([^)]+)\\)");

  static Page of(Path file) throws IOException {
    return new Page(file, Files.readString(file).replace("\r\n", "\n"));
  }

  static Page readme() throws IOException {
    return of(ROOT.resolve("README.md"));
  }

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(readme()));
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      for (Path file : files.filter(f -> f.toString().endsWith(".md")).sorted().toList()) {
        pages.add(of(file));
      }
    }
    return pages;
  }

  /** Gives the contents of the code blocks in one language. */
  List<String> blocks(String language) {
    return BLOCK
        .matcher(text)
        .results()
        .filter(block -> block.group(2).equals(language))
        .map(block -> block.group(3).replaceAll("(?m)^" + block.group(1), ""))
        .toList();
  }

  /** Gives the targets of the links and images that stay inside the project. */
  List<String> links() {
    return LINK.matcher(prose().replaceAll("`[^`\n]*`", ""))
        .results()
        .map(link -> link.group(1))
        .toList();
  }

  /** Gives the anchor of each heading, as GitHub spells it. */
  List<String> anchors() {
    return HEADING
        .matcher(prose())
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private String prose() {
    return BLOCK.matcher(text).replaceAll("");
  }

  @Override
  public String toString() {
    return file.getFileName().toString();
  }
}
