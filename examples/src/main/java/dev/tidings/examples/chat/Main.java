package dev.tidings.examples.chat;

import static dev.tidings.examples.Demo.waitUntil;

import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** Ada and Ben talk, and Cy catches up later. */
public final class Main {
  private Main() {}

  /** Takes no arguments. */
  public static void main(String[] args) throws InterruptedException {
    try (Tidings bus =
        Tidings.builder().service("chat").set("channels.chat.history", "1h").connect()) {
      Member ada = new Member(bus, "Ada");
      Member ben = new Member(bus, "Ben");
      List<Subscription> ears =
          Stream.concat(ada.join().stream(), ben.join().stream()).toList();
      Instant opened = Instant.now().truncatedTo(ChronoUnit.MILLIS);

      System.out.println("Ada and Ben are online. Cy is not.");
      ada.shout("Lunch at noon?");
      ben.whisper("Ada", "It is Cy's birthday.");
      ada.whisper("Cy", "Do come.");
      ben.shout("Count me in.");
      waitUntil(() -> ears.stream().mapToLong(ear -> ear.counts().handled()).sum() >= 5);

      System.out.println("Cy arrives, and gets the shouts and the one whisper that was for Cy.");
      new Member(bus, "Cy").playBack(opened);
    }
  }
}
