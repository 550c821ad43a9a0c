package dev.tidings.artemis;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;

/** Writes filters for the broker. */
final class Selectors {
  /** A message of another protocol only gets these as it is converted, after filters have run. */
  private static final Pattern CONVERTED = Pattern.compile("_.*|JMS.*|NATIVE_MESSAGE_ID|x-opt-.*");

  private static final int LONGEST_VALUE = 100;
  private static final int MOST_PROPERTIES = 20;

  private Selectors() {}

  static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /**
   * Returns a filter that matches these messages and few others, and is never unknown, so that it
   * can be negated. No filter can name the broker's id of a message, so this goes by its texts.
   */
  static String anyOf(Collection<ClientMessage> messages) {
    return messages.stream().map(Selectors::like).collect(Collectors.joining(" OR ", "(", ")"));
  }

  private static String like(ClientMessage message) {
    List<String> terms = message.getPropertyNames().stream()
        .filter(name -> !CONVERTED.matcher(name.toString()).matches())
        .filter(name -> message.getObjectProperty(name) instanceof SimpleString text
            && text.length() <= LONGEST_VALUE)
        .limit(MOST_PROPERTIES)
        .map(name -> "\"%1$s\" IS NOT NULL AND \"%1$s\" = %2$s"
            .formatted(
                name.toString().replace("\"", "\"\""), quote(message.getStringProperty(name))))
        .toList();
    return terms.isEmpty() ? "TRUE" : "(" + String.join(" AND ", terms) + ")";
  }
}
