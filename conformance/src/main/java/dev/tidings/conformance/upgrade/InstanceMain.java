package dev.tidings.conformance.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Delivery;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.contracts.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * An instance of a plain and an ordered group. It carries out the commands on its standard input,
 * and answers each with a line that starts with the command.
 */
final class InstanceMain {
  static final String READY = "The instance is ready";
  static final String PLAIN = "plain";
  static final String ORDERED = "ordered";
  static final List<String> GROUPS = List.of(PLAIN, ORDERED);
  static final int ATTEMPTS = 3;

  private static final String CHANNEL = "mixed";
  private static final String TOPIC = CHANNEL + ".item";

  private final Environment environment;
  private final String release;
  private final Tidings bus;

  private InstanceMain(Environment environment, String release) {
    this.environment = environment;
    this.release = release;
    this.bus = environment.bus().set("retry.delays", "1s,250ms").connect();
  }

  @Subscriber(group = PLAIN)
  final class Plain {
    @Subscribe(topic = TOPIC)
    void on(Item item, Delivery delivery) throws IOException, InterruptedException {
      handle(PLAIN, item, delivery, item.number() % 5 == 0);
    }
  }

  @Subscriber(group = ORDERED, ordered = true)
  final class Ordered {
    @Subscribe(topic = TOPIC)
    void on(Item item, Delivery delivery) throws IOException, InterruptedException {
      handle(ORDERED, item, delivery, item.number() % 50 == 0);
    }
  }

  /** Whether every attempt at the message with this number fails. */
  static boolean isPoison(int number) {
    return number % 100 == 13;
  }

  private void handle(String group, Item item, Delivery delivery, boolean failsOnce)
      throws IOException, InterruptedException {
    // Slow enough for a hand-over to meet waiting messages.
    Thread.sleep(group.equals(PLAIN) ? 5 : 20);
    Map<String, String> headers = new HashMap<>(delivery.headers());
    if (release.equals(Release.FIRST)) {
      // It shows the properties that Artemis needs for AMQP 1.0 consumers, as the changelog says.
      headers.keySet().removeAll(List.of("JMS_AMQP_ContentType", "NATIVE_MESSAGE_ID"));
    }
    boolean whole = item.equals(Item.of(item.number()))
        && delivery.id().equals(item.options().id())
        && headers.equals(item.options().headers());
    boolean succeeds = whole && !isPoison(item.number()) && !(failsOnce && delivery.attempt() == 1);
    new Call(release, group, item.number(), delivery.attempt(), succeeds).append(environment);
    if (!succeeds) {
      throw new IOException(whole ? "planned" : "damaged: " + item.describe(delivery));
    }
  }

  public static void main(String[] args) {
    new InstanceMain(Environment.of(args), args[5]).run();
  }

  private void run() {
    Subscription subscription = bus.subscribe(new Plain(), new Ordered());
    System.out.println(READY);
    new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(command -> {
      String[] words = command.split(" ", -1);
      SortedSet<Integer> answer = new TreeSet<>();
      switch (words[0]) {
        case "pause" -> subscription.pause();
        case "resume" -> subscription.resume();
        case "publish" ->
          Item.publish(bus, TOPIC, Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        case "dead-letters" ->
          bus.group(words[1], CHANNEL)
              .deadLetters()
              .forEach(
                  letter -> answer.add(Json.parse(letter.body()).path("number").intValue()));
        default -> throw new IllegalArgumentException(command);
      }
      System.out.println(command + " " + answer);
    });
  }
}
