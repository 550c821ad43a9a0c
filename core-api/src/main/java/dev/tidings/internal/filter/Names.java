package dev.tidings.internal.filter;

import static dev.tidings.internal.filter.Cursor.NAME_PART;
import static dev.tidings.internal.filter.Cursor.NAME_START;
import static java.util.stream.Collectors.joining;

import dev.tidings.contracts.JsonType;
import dev.tidings.contracts.Shape;
import dev.tidings.contracts.Spelling;
import dev.tidings.internal.filter.Operand.Form;
import dev.tidings.internal.filter.Subject.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the names in a filter: paths into the payload, which it finds in the schema, and {@code $}
 * metadata.
 */
final class Names {
  private static final Pattern METADATA = Pattern.compile("\\$" + NAME_PART + "*+");
  private static final Pattern START = Pattern.compile("(?=\"|" + NAME_START + ")");
  private static final Pattern KEY = Pattern.compile(NAME_PART + "++(?:-" + NAME_PART + "++)*+");
  private static final Pattern HEADER =
      Pattern.compile(NAME_PART + "++(?:[-.:]" + NAME_PART + "++)*+");
  private static final Pattern QUOTE = Pattern.compile("\"");
  private static final Pattern DOT = Pattern.compile("\\.");
  private static final List<String> ATTRIBUTES =
      List.of("$type", "$version", "$source", "$topic", "$header", "$payload");
  private static final int MAX_LISTED = 12;

  private final Cursor text;
  private final Shape root;
  private boolean readsPayload;

  Names(Cursor text, Shape root) {
    this.text = text;
    this.root = root;
  }

  boolean readsPayload() {
    return readsPayload;
  }

  /** Reads a name, if one comes next. */
  @Nullable
  Operand read() {
    int start = text.next();
    String attribute = text.take(METADATA);
    if (attribute == null) {
      return text.take(START) == null ? null : path(start, true);
    }
    return switch (attribute.toLowerCase(Locale.ROOT)) {
      case "$type" -> metadata(start, Filter.Metadata::type);
      case "$source" -> metadata(start, Filter.Metadata::source);
      case "$topic" -> metadata(start, Filter.Metadata::topic);
      case "$version" -> metadata(start, Names::version).as(Form.VERSION);
      case "$header" -> header(start);
      case "$payload" -> path(start, false);
      default ->
        throw text.unreadable(start, "there is no " + attribute + suggest(attribute, ATTRIBUTES));
    };
  }

  private Operand metadata(int start, Function<Filter.Metadata, @Nullable String> attribute) {
    return Operand.of(start, text.since(start), JsonType.STRING, Subject.metadata(attribute));
  }

  /** Drops a patch of 0, since 1.2.0 is 1.2. */
  private static @Nullable String version(Filter.Metadata metadata) {
    String version = metadata.version();
    return version != null && version.endsWith(".0") && version.indexOf('.') < version.length() - 2
        ? version.substring(0, version.length() - 2)
        : version;
  }

  private Operand header(int start) {
    if (text.takeAdjacent(DOT) == null) {
      throw text.unreadable(start, "$header needs a name, as in $header.tenant");
    }
    int place = text.position();
    String name = text.takeAdjacent(QUOTE) != null ? text.quoted(place) : word(HEADER);
    return metadata(start, metadata -> metadata.header(name));
  }

  private String word(Pattern pattern) {
    String word = text.takeAdjacent(pattern);
    if (word == null) {
      throw text.unreadable(text.position(), "expected a name after the dot");
    }
    return word;
  }

  /** Reads a path; one that is not bare follows {@code $payload}. */
  private Operand path(int start, boolean bare) {
    readsPayload = true;
    List<Step> steps = new ArrayList<>();
    Shape shape = root;
    boolean quoted = false;
    while ((bare && steps.isEmpty()) || text.takeAdjacent(DOT) != null) {
      int place = text.position();
      if (steps.size() == Cursor.MAX_DEPTH) {
        throw text.unreadable(place, "a path has at most " + Cursor.MAX_DEPTH + " parts");
      }
      quoted = text.takeAdjacent(QUOTE) != null;
      Step step = new Step(quoted ? text.quoted(place) : key(place, shape));
      shape = shape == null ? null : enter(shape, steps, step, place);
      steps.add(step);
    }
    if (shape == null) {
      return Operand.broken(start);
    }
    String source = text.since(start);
    boolean doubtful = bare
        && quoted
        && steps.size() == 1
        && !root.properties().containsKey(steps.get(0).key());
    if (doubtful && source.contains(".")) {
      text.report(
          start,
          source
              + " is one name with a dot in it; leave out the quotes for a path, use single quotes for text, or"
              + " write $payload." + source);
      return Operand.broken(start);
    }
    List<Object> values = shape
        .values()
        .map(listed -> listed.stream()
            .<Object>mapMulti(
                (node, each) -> Optional.ofNullable(Subject.valueOf(node)).ifPresent(each))
            .toList())
        .orElse(null);
    return new Operand(
        start,
        source,
        doubtful ? Form.QUOTED : Form.OTHER,
        Subject.field(steps),
        typesOf(shape),
        values);
  }

  /** Reads an unquoted key. Only the schema can tell whether a hyphen in it is a minus sign. */
  private String key(int place, @Nullable Shape parent) {
    String key = word(KEY);
    int hyphen = key.indexOf('-');
    if (hyphen < 0 || parent == null) {
      return key;
    }
    Map<String, Shape> declared = parent.properties();
    if (declared.containsKey(key)) {
      return key;
    }
    Shape minuend = declared.get(key.substring(0, hyphen));
    if (minuend != null && minuend.allows(JsonType.INTEGER)) {
      text.moveTo(place + hyphen);
      return key.substring(0, hyphen);
    }
    if (parent.property(key).isPresent()) {
      text.report(
          place,
          key + " is ambiguous; write \"" + key + "\" for a field, or " + key.replace("-", " - ")
              + " to subtract");
    }
    return key;
  }

  private @Nullable Shape enter(Shape parent, List<Step> before, Step step, int place) {
    Optional<Shape> property = parent.property(step.key());
    if (step.index() >= 0 && parent.allows(JsonType.ARRAY)) {
      return property.isEmpty() ? parent.items() : Shape.any();
    }
    if (property.isEmpty()) {
      String owner =
          before.isEmpty() ? "the payload" : before.stream().map(Step::key).collect(joining("."));
      text.report(
          place,
          owner + " has no field '" + step.key() + "'"
              + advice(parent, step.key(), before.isEmpty(), place));
    }
    return property.orElse(null);
  }

  private String advice(Shape parent, String key, boolean first, int place) {
    if (!parent.allows(JsonType.OBJECT)) {
      return parent.allows(JsonType.ARRAY)
          ? "; it is an array, whose items go by number, as in .0." + key
          : "; its type is " + parent;
    }
    Map<String, Shape> fields = parent.properties();
    if (first && text.since(place).startsWith("\"")) {
      return key.contains(".")
          ? "; a path goes without quotes, and text in single quotes"
          : "; double quotes name a field, and text goes in single quotes"
              + Spelling.hint(key, fields.keySet());
    }
    return Spelling.nearest(key, fields.keySet())
        .or(() -> fields.entrySet().stream()
            .filter(field -> field.getValue().properties().containsKey(key))
            .map(field -> field.getKey() + "." + key)
            .findFirst())
        .or(() -> Optional.of("$" + key).filter(name -> first && ATTRIBUTES.contains(name)))
        .map(near -> "; did you mean '" + near + "'?")
        .orElseGet(() -> choices(fields.keySet().stream().toList()));
  }

  /** Names the nearest candidate, or else lists them. */
  static String suggest(String word, List<String> candidates) {
    String hint = Spelling.hint(word, candidates);
    return hint.isEmpty() ? choices(candidates) : hint;
  }

  private static String choices(List<String> candidates) {
    String listed = candidates.stream().limit(MAX_LISTED).collect(joining(", "));
    return candidates.isEmpty()
        ? ""
        : "; the choices are " + listed + (candidates.size() > MAX_LISTED ? ", ..." : "");
  }

  private static Set<JsonType> typesOf(Shape shape) {
    Set<JsonType> types = EnumSet.noneOf(JsonType.class);
    shape.types().forEach(type -> types.add(type == JsonType.INTEGER ? JsonType.NUMBER : type));
    types.remove(JsonType.NULL);
    return types;
  }
}
