package dev.tidings.registry.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.registry.server.api.Requests;
import io.javalin.http.Context;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What was typed into a search box. Each of its words must be found, in any letter case. */
public record Search(String text) {
  private static final int MOST_WORDS = 8;

  static Search of(Context request) {
    return new Search(requireNonNullElse(Requests.optional(request, "q"), ""));
  }

  List<String> words() {
    return Stream.of(text.toLowerCase(Locale.ROOT).split("\\s+", -1))
        .filter(word -> !word.isEmpty())
        .distinct()
        .limit(MOST_WORDS)
        .toList();
  }

  static boolean finds(String word, Stream<String> texts) {
    return texts.anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(word));
  }
}
