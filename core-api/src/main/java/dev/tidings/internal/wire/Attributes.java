package dev.tidings.internal.wire;

import java.util.List;
import java.util.stream.Stream;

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
  static final List<Attributes> KNOWN = Stream.of("cloudEvents:", "ce_", "cloudEvents_", "ce-")
      .map(Attributes::under)
      .toList();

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
}
