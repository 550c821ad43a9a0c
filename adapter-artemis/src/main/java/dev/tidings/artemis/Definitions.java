package dev.tidings.artemis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.activemq.artemis.api.core.QueueConfiguration;

/** Writes queues as a part of {@code broker.xml}, for an operator to create. */
final class Definitions {
  private Definitions() {}

  /**
   * Writes them.
   *
   * @param records addresses on which Tidings creates and deletes queues as it runs
   */
  static String addresses(List<QueueConfiguration> queues, List<String> records) {
    StringBuilder xml = new StringBuilder("<addresses>\n");
    queues.stream()
        .collect(Collectors.groupingBy(
            QueueConfiguration::getAddress, LinkedHashMap::new, Collectors.toList()))
        .forEach((address, here) -> {
          String routing = here.get(0).getRoutingType().name().toLowerCase(Locale.ROOT);
          xml.append("  <address name=\"")
              .append(escape(address))
              .append("\">\n    <")
              .append(routing)
              .append(">\n");
          for (QueueConfiguration queue : here) {
            xml.append("      <queue name=\"")
                .append(escape(queue.getName()))
                .append(queue.isExclusive() ? "\" exclusive=\"true\"/>\n" : "\"/>\n");
          }
          xml.append("    </").append(routing).append(">\n  </address>\n");
        });
    for (String record : records) {
      xml.append("  <!-- Optional. It needs createDurableQueue and deleteDurableQueue. -->\n")
          .append("  <address name=\"")
          .append(escape(record))
          .append("\">\n    <multicast/>\n  </address>\n");
    }
    return xml.append("</addresses>").toString();
  }

  static String escape(CharSequence text) {
    return text.toString().replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
  }
}
