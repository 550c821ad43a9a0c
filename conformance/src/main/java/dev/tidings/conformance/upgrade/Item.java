package dev.tidings.conformance.upgrade;

import dev.tidings.Contract;
import dev.tidings.Key;
import dev.tidings.Metadata;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The message of every check. */
@Contract(name = "upgrade.item", version = "1.0")
record Item(@Key int key, int number, String text) {
  static final int KEYS = 8;

  /** Returns the item with this number. A few are large, which Artemis stores in another way. */
  static Item of(int number) {
    return new Item(number % KEYS, number, "Grüße, 世界 ".repeat(number % 100 == 3 ? 12_000 : 1));
  }

  /** Returns its id, an ordinary header, and a header whose name cannot travel as it is. */
  PublishOptions options() {
    return PublishOptions.id("item-" + number)
        .withHeader("tenant", "t" + key)
        .withHeader("two words", "ø" + number);
  }

  /** Returns the line that its arrival must give, once it has been published. */
  String describe(Receipt receipt) {
    return describe(
        Arrays.asList(
            receipt.id(),
            receipt.topic(),
            receipt.time(),
            "upgrade.item",
            "1.0",
            Environment.SERVICE),
        options().headers());
  }

  /** Returns a line with all that a handler sees of it. */
  String describe(Metadata it) {
    return describe(
        Arrays.asList(it.id(), it.topic(), it.time(), it.type(), it.version(), it.source()),
        it.headers());
  }

  private String describe(List<?> attributes, Map<String, String> headers) {
    return "key " + key + ": number " + number + ", text " + text.hashCode() + ", " + attributes
        + ", " + new TreeMap<>(headers);
  }

  /** Sorts such lines by their key alone, so that those of one key keep their order. */
  static List<String> byKey(Collection<String> lines) {
    return lines.stream()
        .sorted(Comparator.comparing(line -> line.split(":", 2)[0]))
        .toList();
  }

  /** Publishes the items with these numbers in order, and returns the line of each. */
  static List<String> publish(Tidings bus, String topic, int from, int to) {
    Topic<Item> items = bus.topic(topic, Item.class);
    List<CompletableFuture<String>> lines = IntStream.range(from, to)
        .mapToObj(Item::of)
        .map(item -> items.publishAsync(item, item.options()).thenApply(item::describe))
        .toList();
    return lines.stream().map(CompletableFuture::join).toList();
  }
}
