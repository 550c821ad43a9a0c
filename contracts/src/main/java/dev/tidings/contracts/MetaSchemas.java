package dev.tidings.contracts;

import com.networknt.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonPointer;

/**
 * The official meta-schemas, from the copies in the validator's jar, and the check of a schema
 * against them.
 */
final class MetaSchemas {
  private static final Pattern OFFICIAL = Pattern.compile(
      "https?://json-schema\\.org/(draft-0[467]/schema|draft/20(?:19-09|20-12)/(?:schema|meta/[a-z-]+))");

  /** Their formats are switched off: {@code #/$defs/List<Item>} is no URI, yet it resolves. */
  private static final Pattern FORMAT = Pattern.compile("\"format\"\\s*:(?=\\s*\")");

  private static final Library LIBRARY = new Library(
      new Source() {
        @Override
        public Optional<String> read(String path) {
          try (InputStream in = Schema.class.getResourceAsStream("/" + path)) {
            return in == null
                ? Optional.empty()
                : Optional.of(
                    FORMAT.matcher(Json.decode(in.readAllBytes())).replaceAll("\"x-format\":"));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }

        @Override
        public NavigableSet<String> paths() {
          return Collections.emptyNavigableSet();
        }

        @Override
        public String label(String path) {
          return path;
        }
      },
      true);

  private MetaSchemas() {}

  /** The path of the official meta-schema with this URI, if it is one. */
  static Optional<String> pathOf(URI uri) {
    Matcher official = OFFICIAL.matcher(uri.toString());
    return official.matches() ? Optional.of(official.group(1)) : Optional.empty();
  }

  static Library library() {
    return LIBRARY;
  }

  /** Reports to its file each way in which a schema breaks its draft. */
  static void check(SchemaNode schema) {
    SchemaNode meta = LIBRARY.load(schema.draft().metaSchema()).root();
    Map<JsonPointer, Set<String>> byPlace = new LinkedHashMap<>();
    for (Validation.Failure failure : Validation.failures(meta, schema.json())) {
      String message = failure.violation().message();
      byPlace
          .computeIfAbsent(
              schema.pointer().append(failure.pointer()), unused -> new LinkedHashSet<>())
          .add(message
              + (message.endsWith("?") ? " It is " : ", but is ")
              + failure.violation().value());
    }
    byPlace.forEach((place, messages) -> schema
        .document()
        .report(
            place,
            "not a valid " + schema.draft() + " schema: " + messages.iterator().next()));
  }
}
