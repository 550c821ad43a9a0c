package dev.tidings.examples.chat;

import dev.tidings.Contract;
import dev.tidings.Delivery;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Someone in the chat. The topic decides who hears a line. */
record Member(Tidings bus, String name) {
  @Contract(name = "chat.said", version = "1.0")
  record Said(String from, String text) {}

  private static final String SHOUTS = "chat.shout";

  /** Escaped, so that nobody hears every whisper by calling themselves *. */
  private static String whispersTo(String name) {
    return "chat.whisper." + Topic.word(name);
  }

  void shout(String text) {
    bus.topic(SHOUTS, Said.class).publish(new Said(name, text));
  }

  void whisper(String to, String text) {
    bus.topic(whispersTo(to), Said.class).publish(new Said(name, text));
  }

  /** Hears what is said from now on. A broadcast leaves nothing on the broker once it ends. */
  List<Subscription> join() {
    return Stream.of(SHOUTS, whispersTo(name))
        .map(topic -> bus.topic(topic, Said.class).listenWithDelivery(this::hear))
        .toList();
  }

  /** Hears what was said to them before, in order, from the channel's history. */
  void playBack(Instant since) {
    bus.replay(SHOUTS, whispersTo(name)).from(since).forEach(Said.class, this::hear);
  }

  private void hear(Said said, Delivery delivery) {
    System.out.printf(
        "  %s %s %s %s: %s%n",
        name,
        delivery.replay() ? "plays back" : "hears",
        said.from(),
        SHOUTS.equals(delivery.topic()) ? "shout" : "whisper",
        said.text());
  }
}
