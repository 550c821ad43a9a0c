package dev.tidings.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Shape;
import dev.tidings.internal.filter.Filter;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.topic.TopicPattern;
import dev.tidings.internal.wire.Envelope;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a replay selects, as the user gave it. */
record Criteria(
    List<String> patterns,
    @Nullable Instant from,
    @Nullable Instant to,
    Set<String> contracts,
    String where) {

  /** Checks it, and gives the test for a message. A filter is checked against the shape. */
  Predicate<Envelope> compile(Contracts known, Shape shape, Mistakes mistakes) {
    if (patterns.isEmpty()) {
      mistakes.add("a replay needs at least one pattern");
    }
    if (from != null && to != null && !from.isBefore(to)) {
      mistakes.add("the range ends at " + to + ", which is not after its start at " + from);
    }
    List<TopicPattern> topics = parsed(mistakes);
    Set<String> names = contracts.stream().map(known::nameOf).collect(Collectors.toSet());
    Filter filter = where.isEmpty()
        ? null
        : mistakes.within("where").attempt(() -> Filter.compile(where, shape));
    return message -> inRange(message)
        && (message.topic() == null
            || topics.stream()
                .anyMatch(pattern -> pattern.matches(requireNonNull(message.topic()))))
        && (names.isEmpty() || names.contains(message.type()))
        && (filter == null
            || filter.matches(filter.readsPayload() ? message.content() : null, message));
  }

  List<TopicPattern> parsed(Mistakes mistakes) {
    return patterns.stream()
        .flatMap(text -> Stream.ofNullable(mistakes.attempt(() -> TopicPattern.parse(text))))
        .toList();
  }

  private boolean inRange(Envelope message) {
    if (from == null && to == null) {
      return true;
    }
    Instant time = message.time();
    return time != null
        && (from == null || !time.isBefore(from))
        && (to == null || time.isBefore(to));
  }
}
