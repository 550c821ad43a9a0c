package dev.tidings.conformance.upgrade;

import java.util.List;

/**
 * Something that a release stores and the current code must open. Both sides describe it in lines
 * of text, which must be equal. Each format keeps to a channel of its own.
 */
interface Format {
  /** Returns every format. Add each new one here. */
  static List<Format> all() {
    return List.of(
        new WaitingRetries(),
        new Backlog(),
        new OrderedBacklog(),
        new Patterns(),
        new ParkedMessages(),
        new KeptHistory(),
        new OutboxRows(),
        new InboxRows(),
        new Registry(Registry.Storage.SQLITE),
        new Registry(Registry.Storage.POSTGRESQL),
        new Registry(Registry.Storage.EXPORT));
  }

  /** Returns the name of its row in the table. */
  String name();

  /** Whether a release can store it. A format that came later than a release overrides this. */
  default boolean existsIn(String release) {
    return true;
  }

  /** Runs on the release: stores it, and returns what {@link #open} must find. */
  List<String> store(Environment environment) throws Exception;

  /** Runs on the current code: returns what it finds. */
  List<String> open(Environment environment) throws Exception;
}
