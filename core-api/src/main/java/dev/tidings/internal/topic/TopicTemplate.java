package dev.tidings.internal.topic;

import dev.tidings.contracts.JsonType;
import dev.tidings.contracts.Shape;
import dev.tidings.contracts.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A topic to publish to, in which {@code {field}} stands for a value of the payload. */
public final class TopicTemplate {
  /** A dot that is not inside braces. */
  private static final Pattern BETWEEN_WORDS = Pattern.compile("\\.(?![^{}]*})");

  private static final Pattern FIELD = Pattern.compile("\\{([^{}]+)}");
  private static final Set<JsonType> SCALARS =
      Set.of(JsonType.STRING, JsonType.INTEGER, JsonType.NUMBER, JsonType.BOOLEAN);

  private final String channel;
  /** One more than there are fields, which stand between them. */
  private final List<String> literals = new ArrayList<>();

  private final List<List<String>> fields = new ArrayList<>();

  /**
   * Parses a template for payloads of a shape.
   *
   * @throws IllegalArgumentException with what is wrong
   */
  public TopicTemplate(String text, Shape shape) {
    String[] words = BETWEEN_WORDS.split(text, -1);
    channel = Words.channel(text, words[0]);
    StringBuilder literal = new StringBuilder(channel);
    for (int i = 1; i < words.length; i++) {
      if (words[i].isEmpty()) {
        throw new IllegalArgumentException("the topic '" + text + "' has an empty word");
      }
      literal.append('.');
      int from = 0;
      for (Matcher field = FIELD.matcher(words[i]); field.find(); from = field.end()) {
        literals.add(
            literal.append(plain(text, words[i].substring(from, field.start()))).toString());
        literal.setLength(0);
        fields.add(path(text, field.group(1), shape));
      }
      literal.append(plain(text, words[i].substring(from)));
    }
    literals.add(literal.toString());
    Words.checkLength(String.join("", literals));
  }

  private static String plain(String text, String part) {
    if (part.contains("*") || part.contains("#")) {
      throw new IllegalArgumentException(
          "the topic '" + text + "' has a wildcard, which only a subscriber may use");
    }
    if (part.contains("{") || part.contains("}")) {
      throw new IllegalArgumentException(
          "the topic '" + text + "' has a brace that encloses no field");
    }
    return Words.normalize(part);
  }

  private static List<String> path(String text, String field, Shape root) {
    List<String> path = List.of(field.split("\\.", -1));
    Shape shape = root;
    for (String name : path) {
      Shape parent = shape;
      shape = parent
          .property(name)
          .orElseThrow(() -> new IllegalArgumentException(
              "the topic '" + text + "' names the field '" + name + "', which the schema lacks"
                  + Spelling.hint(name, parent.properties().keySet())));
    }
    if (Collections.disjoint(shape.types(), SCALARS)) {
      throw new IllegalArgumentException("the topic '" + text + "' names the field '" + field
          + "', which is not a string, number or boolean");
    }
    return path;
  }

  /** Gives the first word. */
  public String channel() {
    return channel;
  }

  /** Gives a pattern that matches every topic that this can give. */
  public String pattern() {
    return String.join("{}", literals).replaceAll("[^.]*\\{}[^.]*", "*");
  }

  /** Returns the path of each field that it names. */
  public List<List<String>> fields() {
    return List.copyOf(fields);
  }

  /** Whether the topic depends on the payload. */
  public boolean hasFields() {
    return !fields.isEmpty();
  }

  /**
   * Gives the topic for a payload.
   *
   * @throws IllegalArgumentException if a field has no value, or the topic gets too long
   */
  public String fill(JsonNode payload) {
    if (fields.isEmpty()) {
      return literals.get(0);
    }
    StringBuilder topic = new StringBuilder(literals.get(0));
    for (int i = 0; i < fields.size(); i++) {
      JsonNode value = payload;
      for (String name : fields.get(i)) {
        value = value.path(name);
      }
      if (!value.isString() && !value.isNumber() && !value.isBoolean()) {
        throw new IllegalArgumentException(
            "the topic needs a string, number or boolean in the field '"
                + String.join(".", fields.get(i)) + "'");
      }
      String text = value.asString();
      String rest = literals.get(i + 1);
      boolean wordEnds = rest.startsWith(".") || (rest.isEmpty() && i == fields.size() - 1);
      // An empty value needs a stand-in only where the word would have nothing else in it.
      if (!text.isEmpty() || (wordEnds && topic.charAt(topic.length() - 1) == '.')) {
        topic.append(Words.escape(text));
      }
      topic.append(rest);
    }
    if (!Words.fits(topic.toString())) {
      throw new IllegalArgumentException("the payload's values take the topic '" + pattern()
          + "' over the limit of " + Words.MAX_BYTES + " bytes");
    }
    return topic.toString();
  }
}
