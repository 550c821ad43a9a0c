package dev.tidings.tck.pubsub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.DeadLetter;
import dev.tidings.GroupQueue;
import dev.tidings.InvalidMessageException;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Order;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Templates, escaping and patterns. */
class TopicsTest {
  private static final List<String> AWKWARD = List.of(
      "St. Louis",
      "*",
      "#",
      "a.#",
      "",
      " ",
      "100%",
      "%2E",
      ".",
      "%--",
      "{id}",
      "Zoë 東京 😀",
      "it's",
      "a?b=c",
      "a::b",
      "a\\b",
      "a+b",
      "two\nlines");

  @Scenario
  void aValueIsExactlyOneWordAndThatWordMatchesOnlyIt(Stage stage) {
    Tidings bus = stage.bus();
    String channel = stage.channel();
    Inbox<String> all = new Inbox<>();
    bus.topic(channel + ".*.placed", Order.class).listen(order -> all.add(order.region()));
    Inbox<List<String>> matches = new Inbox<>();
    for (String region : AWKWARD) {
      bus.topic(channel + "." + Topic.word(region) + ".#", Order.class)
          .listen(order -> matches.add(List.of(region, order.region())));
    }

    bus.topic(channel + ".{region}.placed", Order.class)
        .publishAll(AWKWARD.stream().map(region -> Order.of("1", region, 1)).toList());

    assertThat(all.await(AWKWARD.size())).isEqualTo(AWKWARD);
    assertThat(matches.await(AWKWARD.size()))
        .containsExactlyInAnyOrderElementsOf(
            AWKWARD.stream().map(region -> List.of(region, region)).toList());
  }

  @Scenario
  void aGroupIsOwedAwkwardWordsToo(Stage stage) {
    Tidings bus = stage.bus("retry.delays=none");
    String channel = stage.channel();
    GroupQueue group = bus.group("g", channel);
    group.create(
        AWKWARD.stream().map(word -> channel + "." + Topic.word(word)).toArray(String[]::new));
    bus.topic(channel + ".other", Order.class).subscribe("g", order -> {});

    Topic<Order> orders = bus.topic(channel + ".{region}", Order.class);
    orders.publish(Order.of("1", "not owed", 1));
    List<Receipt> owed = orders.publishAll(
        AWKWARD.stream().map(region -> Order.of("1", region, 1)).toList());

    assertThat(Inbox.deadLetters(group, owed.size()))
        .map(DeadLetter::topic)
        .containsExactlyInAnyOrderElementsOf(owed.stream().map(Receipt::topic).toList());
  }

  @Scenario
  void aTemplateTakesNestedFieldsAndNumbersAndRefusesWhatItCannotFill(Stage stage) {
    String channel = stage.channel();
    Topic<Order> topic =
        stage.bus().topic(channel + ".{customer.tier}.in-{region}.{total}", Order.class);
    Order.Customer gold = new Order.Customer("gold");

    assertThat(topic.publish(new Order("1", "EU", new BigDecimal("9.50"), gold)).topic())
        .isEqualTo(channel + ".gold.in-EU.9%2E50");
    assertThatThrownBy(() -> topic.publish(Order.of("1")))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageContaining("'customer.tier'");
    assertThatThrownBy(() -> topic.publish(new Order("1", "é".repeat(128), BigDecimal.ONE, gold)))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageContaining("over the limit of 255 bytes");
  }

  @Scenario
  void randomPatternsGetExactlyTheTopicsThatTheyMatch(Stage stage) {
    Random random = new Random(7);
    Tidings bus = stage.bus();
    String channel = stage.channel();
    List<String> topics = Stream.generate(() -> channel + words(random, "a", "b", "ab", "A"))
        .distinct()
        .limit(50)
        .toList();
    List<String> patterns = Stream.generate(
            () -> channel + words(random, "a", "b", "*", "*") + (random.nextBoolean() ? ".#" : ""))
        .distinct()
        .limit(24)
        .toList();
    Inbox<String> got = new Inbox<>();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < patterns.size(); i++) {
      String pattern = patterns.get(i);
      Topic<String> topic = bus.topic(pattern, String.class);
      Topic.Handler<String> handler = text -> got.add(pattern + " " + text);
      if (i % 6 == 0) {
        topic.subscribe("g" + i, handler);
      } else {
        topic.listen(handler);
      }
      String regex = pattern.replace(".", "\\.").replace("*", "\\w+").replace("\\.#", "(\\.\\w+)*");
      topics.stream().filter(t -> t.matches(regex)).forEach(t -> expected.add(pattern + " " + t));
    }

    topics.forEach(topic -> bus.topic(topic, String.class).publish(topic));

    assertThat(expected).hasSizeBetween(100, 600);
    assertThat(got.await(expected.size())).containsExactlyInAnyOrderElementsOf(expected);
  }

  private static String words(Random random, String... choices) {
    return random
        .ints(random.nextInt(4), 0, choices.length)
        .mapToObj(i -> "." + choices[i])
        .collect(Collectors.joining());
  }

  @Scenario
  void anEmptyValueInsideAWordAddsNothing(Stage stage) {
    Topic<Order> topic = stage.bus().topic(stage.channel() + ".in-{region}", Order.class);

    assertThat(topic.publish(Order.of("1", "", 1)).topic()).isEqualTo(stage.channel() + ".in-");
  }
}
