package dev.tidings.internal.settings;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.internal.topic.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Resolves <code>${key}</code> and <code>${key:default}</code>. A backslash in front keeps one as
 * it is. Each method throws {@link IllegalArgumentException} with a key that nothing resolves.
 */
public final class Placeholders {
  private static final String OPEN = "${";
  private static final String STAND_IN = "tidings-unresolved-";

  /** Holds a value's place while the text round it is looked at. */
  private static final String SLOT = "\0";

  private static final Pattern SLOTS = Pattern.compile(SLOT);

  /** The parts of a filter in which a value means something else than it does outside them. */
  private static final Pattern FILTER_PARTS = Pattern.compile(
      "(?is)(?<comment>--[^\\r\\n]*+|/\\*.*?\\*/)|(?<name>(?:\"[^\"]*+\")++)|" + SLOT
          + "|(?<like>\\bLIKE\\s*+)?(?<text>(?:'[^']*+')++)(?<clause>\\s*+ESCAPE\\s*+'(?<escape>[^'"
          + SLOT + "])')?");

  private final Function<String, @Nullable String> source;
  private final Function<String, String> missing;

  private Placeholders(
      Function<String, @Nullable String> source, Function<String, String> missing) {
    this.source = source;
    this.missing = missing;
  }

  /** Returns those that a function resolves, which returns null for a key that it lacks. */
  public static Placeholders of(Function<String, @Nullable String> source) {
    return new Placeholders(source, key -> {
      throw new IllegalArgumentException("nothing resolves the placeholder ${" + key + "}; set "
          + key + " or " + variable(key) + ", or write a default as ${" + key + ":value}");
    });
  }

  /** Returns those that system properties and then the environment resolve. */
  public static Placeholders system() {
    return of(Placeholders::fromSystem);
  }

  /** Like {@link #system}, with a {@linkplain #isUnresolved stand-in} where that has no value. */
  public static Placeholders forBuild() {
    return new Placeholders(
        Placeholders::fromSystem,
        key -> STAND_IN + key.substring(0, Math.min(50, key.length())).replaceAll("\\W", "-"));
  }

  /** Whether a resolved text holds a stand-in of {@link #forBuild}. */
  public static boolean isUnresolved(String text) {
    return text.contains(STAND_IN);
  }

  private static @Nullable String fromSystem(String key) {
    return Optional.ofNullable(System.getProperty(key))
        .or(() -> Optional.ofNullable(System.getenv(key)))
        .orElseGet(() -> System.getenv(variable(key)));
  }

  private static String variable(String key) {
    return Settings.fold(key).toUpperCase(Locale.ROOT);
  }

  /** Resolves a name or other plain text. */
  public String text(String text) {
    Deque<String> values = new ArrayDeque<>();
    return fill(slots(text, values), values, value -> value);
  }

  /** Resolves a topic or pattern. A value stays within its word, unless it is all that there is. */
  public String topic(String topic) {
    Deque<String> values = new ArrayDeque<>();
    String slots = slots(topic, values);
    return fill(
        slots,
        values,
        value -> slots.equals(SLOT) || value.isEmpty() ? value : Words.escape(value));
  }

  /** Resolves a filter. A value between quotes stays text. */
  public String filter(String filter) {
    Deque<String> values = new ArrayDeque<>();
    String slots = slots(filter, values);
    if (values.stream().anyMatch(Placeholders::isUnresolved)) {
      return "";
    }
    StringBuilder filled = new StringBuilder();
    Matcher part = FILTER_PARTS.matcher(slots);
    while (!values.isEmpty() && part.find()) {
      part.appendReplacement(filled, Matcher.quoteReplacement(fillPart(part, values)));
    }
    return part.appendTail(filled).toString();
  }

  private static String fillPart(Matcher part, Deque<String> values) {
    String text = part.group();
    if (part.group("comment") != null) {
      return fill(text, values, value -> "");
    } else if (part.group("name") != null) {
      return fill(text, values, value -> value.replace("\"", "\"\""));
    } else if (part.group("text") == null) {
      return fill(text, values, value -> value);
    } else if (part.group("like") == null || !text.contains(SLOT)) {
      return fill(text, values, value -> value.replace("'", "''"));
    }
    String escape = requireNonNullElse(part.group("escape"), "\\");
    return fill(
        part.group("clause") != null ? text : text.replace("\\", "\\\\") + " ESCAPE '\\'",
        values,
        value -> value
            .replace(escape, escape + escape)
            .replace("%", escape + "%")
            .replace("_", escape + "_")
            .replace("'", "''"));
  }

  private static String fill(String slots, Deque<String> values, UnaryOperator<String> quote) {
    return SLOTS
        .matcher(slots)
        .replaceAll(slot ->
            Matcher.quoteReplacement(values.isEmpty() ? SLOT : quote.apply(values.remove())));
  }

  /** Returns a text with a slot for each placeholder, and adds their values in order. */
  private String slots(String text, Deque<String> values) {
    StringBuilder slots = new StringBuilder();
    int from = 0;
    for (int at = text.indexOf(OPEN); at >= 0; at = text.indexOf(OPEN, from)) {
      if (text.startsWith("\\", at - 1)) {
        slots.append(text, from, at - 1).append(OPEN);
        from = at + OPEN.length();
      } else {
        slots.append(text, from, at).append(SLOT);
        from = endOf(text, at);
        values.add(value(text.substring(at + OPEN.length(), from - 1)));
      }
    }
    return slots.append(text, from, text.length()).toString();
  }

  private static int endOf(String text, int start) {
    int depth = 0;
    for (int i = start + 1; i < text.length(); i++) {
      depth += text.charAt(i) == '{' ? 1 : text.charAt(i) == '}' ? -1 : 0;
      if (depth == 0) {
        return i + 1;
      }
    }
    throw new IllegalArgumentException(
        "the placeholder at character " + (start + 1) + " has no closing brace");
  }

  private String value(String inside) {
    String[] parts = inside.split(":", 2);
    String key = parts[0].strip();
    if (key.isEmpty()) {
      throw new IllegalArgumentException("the placeholder ${" + inside + "} has no key");
    }
    String value = source.apply(key);
    return value != null ? value : parts.length > 1 ? text(parts[1]) : missing.apply(key);
  }
}
