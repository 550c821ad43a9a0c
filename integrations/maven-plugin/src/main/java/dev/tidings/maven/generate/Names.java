package dev.tidings.maven.generate;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/** Turns any text into Java names, and keeps those of one scope apart. */
final class Names {
  private static final Pattern GAP =
      Pattern.compile("[^\\p{L}\\p{Nd}]+|(?<=[\\p{Ll}\\p{Nd}])(?=\\p{Lu})");
  private static final Set<String> OBJECT_METHODS = Set.of(
      "clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");
  private static final int MAX_TYPE_LENGTH = 80;

  private final Set<String> taken = new HashSet<>();

  /**
   * Takes the first free choice, or else the last with a number. Case does not count, since it may
   * not in file names.
   */
  String take(String... choices) {
    for (String choice : choices) {
      if (taken.add(choice.toLowerCase(Locale.ROOT))) {
        return choice;
      }
    }
    for (int number = 2; ; number++) {
      String numbered = choices[choices.length - 1] + number;
      if (taken.add(numbered.toLowerCase(Locale.ROOT))) {
        return numbered;
      }
    }
  }

  /** A name such as {@code OrderLine}. It becomes a file's name, so it is short and ASCII. */
  static String type(String text) {
    String ascii = Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("[^\\p{ASCII}]", "");
    String name =
        legal(words(ascii).map(Names::capitalized).collect(Collectors.joining()), "Value");
    return name.substring(0, Math.min(name.length(), MAX_TYPE_LENGTH));
  }

  /** A name such as {@code orderLine}. */
  static String component(String text) {
    String name = words(text).map(Names::capitalized).collect(Collectors.joining());
    return legal(
        text.matches("[a-z][a-zA-Z0-9]*")
            ? text
            : withFirst(name, first -> first.toLowerCase(Locale.ROOT)),
        "value");
  }

  /** A name such as {@code ORDER_LINE}. */
  static String constant(String text) {
    return legal(
        words(text).collect(Collectors.joining("_")).toUpperCase(Locale.ROOT),
        text.isEmpty() ? "EMPTY" : "VALUE");
  }

  /** The name for one of many, as far as English is regular. */
  static String singular(String type) {
    return type.matches(".+[^aeiou]ies")
        ? type.replaceFirst("ies$", "y")
        : type.matches(".+(ss|x|ch|sh|tus)es")
            ? type.replaceFirst("es$", "")
            : type.matches(".+[^sui]s") ? type.replaceFirst("s$", "") : type + "Item";
  }

  private static Stream<String> words(String text) {
    return GAP.splitAsStream(text).filter(word -> !word.isEmpty());
  }

  private static String capitalized(String word) {
    return withFirst(word.toLowerCase(Locale.ROOT), first -> first.toUpperCase(Locale.ROOT));
  }

  private static String withFirst(String word, Function<String, String> change) {
    int end = word.isEmpty() ? 0 : word.offsetByCodePoints(0, 1);
    return change.apply(word.substring(0, end)) + word.substring(end);
  }

  private static String legal(String name, String fallback) {
    if (name.isEmpty()) {
      return fallback;
    }
    if (!SourceVersion.isIdentifier(name)) {
      return "_" + name;
    }
    return SourceVersion.isKeyword(name) || OBJECT_METHODS.contains(name) ? name + "_" : name;
  }
}
