package dev.tidings.contracts;

import java.util.Iterator;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.databind.JsonNode;

/**
 * Outside text made fit for a message: short, on one line, and quick to make however large the
 * whole is.
 */
final class Excerpt {
  private static final int LENGTH = 100;

  private Excerpt() {}

  static String quoted(String text) {
    return "'" + line(text, LENGTH) + "'";
  }

  static String line(String text, int length) {
    return cut(text, length).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
  }

  static String of(JsonNode value) {
    return of(value, LENGTH);
  }

  static String of(JsonNode value, int length) {
    StringBuilder out = new StringBuilder();
    append(value, out, length);
    return line(out.toString(), length);
  }

  private static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(
            0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length)
        + "...";
  }

  private static void append(JsonNode value, StringBuilder out, int length) {
    if (value.isString()) {
      appendString(value.stringValue(), out, length);
    } else if (value.isContainer()) {
      out.append(value.isArray() ? '[' : '{');
      Iterator<String> names = value.propertyNames().iterator();
      Iterator<JsonNode> members = value.iterator();
      while (members.hasNext() && out.length() <= length) {
        if (names.hasNext()) {
          appendString(names.next(), out, length);
          out.append(':');
        }
        append(members.next(), out, length);
        out.append(members.hasNext() ? "," : "");
      }
      out.append(value.isArray() ? ']' : '}');
    } else {
      out.append(value.isNumber() ? value.numberValue() : value);
    }
  }

  private static void appendString(String text, StringBuilder out, int length) {
    JsonStringEncoder.getInstance().quoteAsString(cut(text, length), out.append('"'));
    out.append('"');
  }
}
