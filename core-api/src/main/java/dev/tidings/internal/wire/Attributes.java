package dev.tidings.internal.wire;

import dev.tidings.internal.settings.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The header names of the CloudEvents attributes, under one prefix. */
record Attributes(
    String prefix,
    String specversion,
    String id,
    String source,
    String type,
    String time,
    String dataschema,
    String topic) {

  /** Every prefix that is read. */
  static final List<Attributes> KNOWN =
      Setting.ATTRIBUTE_PREFIXES.stream().map(Attributes::under).toList();

  /** What a contract's {@code name:version} follows in {@code dataschema}. */
  static final String SCHEMA_PREFIX = "urn:tidings:";

  static Attributes under(String p) {
    return new Attributes(
        p,
        p + "specversion",
        p + "id",
        p + "source",
        p + "type",
        p + "time",
        p + "dataschema",
        p + "topic");
  }

  static boolean isAttribute(String header) {
    return KNOWN.stream().anyMatch(attributes -> header.startsWith(attributes.prefix));
  }

  /** Returns every attribute among some headers, by its own name. */
  static Map<String, String> read(Map<String, @Nullable Object> headers) {
    Map<String, String> found = new HashMap<>();
    for (Attributes names : KNOWN) {
      headers.forEach((header, value) -> {
        if (value != null && header.startsWith(names.prefix)) {
          found.put(header.substring(names.prefix.length()), UserHeaders.text(value));
        }
      });
    }
    return found;
  }
}
