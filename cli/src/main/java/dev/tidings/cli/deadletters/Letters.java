package dev.tidings.cli.deadletters;

import dev.tidings.DeadLetter;
import dev.tidings.cli.events.Events;
import dev.tidings.cli.shell.JsonOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Shows one dead letter. Where its payload has been masked, that stands in for the body. */
final class Letters {
  private Letters() {}

  static ObjectNode briefJson(DeadLetter letter) {
    return JsonOption.object()
        .put("id", letter.id())
        .put("topic", letter.topic())
        .put("contract", letter.type())
        .put("version", letter.version())
        .put("cause", letter.cause())
        .put("reason", letter.reason())
        .put("handler", letter.handler())
        .put("attempts", letter.attempts())
        .put("failedAt", Objects.toString(letter.failedAt(), null));
  }

  static String briefText(DeadLetter letter) {
    return String.join(
        "  ",
        letter.id(),
        Objects.toString(letter.failedAt(), "-"),
        Events.contract(letter),
        letter.cause());
  }

  static ObjectNode fullJson(DeadLetter letter, byte @Nullable [] masked) {
    ObjectNode json = briefJson(letter).put("stackTrace", letter.stackTrace());
    new TreeMap<>(letter.headers()).forEach(json.putObject("headers")::put);
    json.set("event", Events.structured(letter, masked != null ? masked : letter.payload()));
    return json.put(
        "bodyBase64", masked != null ? null : Base64.getEncoder().encodeToString(letter.body()));
  }

  static String[] fullText(DeadLetter letter, byte @Nullable [] masked) {
    List<String> lines = new ArrayList<>();
    field(lines, "Id", letter.id());
    field(lines, "Topic", letter.topic());
    field(lines, "Contract", Events.contract(letter));
    field(lines, "Source", letter.source());
    field(lines, "Published", letter.time());
    new TreeMap<>(letter.headers())
        .forEach((name, value) -> field(lines, "Header", name + "=" + value));
    field(lines, "Parked", letter.failedAt());
    field(lines, "Handler", letter.handler());
    field(lines, "Attempts", letter.attempts());
    field(lines, "Cause", letter.cause());
    field(lines, "Reason", letter.reason());
    block(lines, "Stack trace", letter.stackTrace());
    Events.text(masked != null ? masked : letter.body())
        .ifPresentOrElse(
            text ->
                block(lines, masked != null ? "Payload, masked without --reveal" : "Body", text),
            () -> block(
                lines, "Body, in Base64", Base64.getMimeEncoder().encodeToString(letter.body())));
    return lines.toArray(String[]::new);
  }

  private static void field(List<String> lines, String name, @Nullable Object value) {
    if (value != null) {
      lines.add("%-11s%s".formatted(name + ":", value));
    }
  }

  private static void block(List<String> lines, String name, @Nullable String text) {
    if (text != null) {
      lines.add(name + ":");
      text.lines().forEach(line -> lines.add("  " + line));
    }
  }
}
