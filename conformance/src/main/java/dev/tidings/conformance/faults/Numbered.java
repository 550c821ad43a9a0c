package dev.tidings.conformance.faults;

import dev.tidings.Contract;
import dev.tidings.DeadLetter;
import dev.tidings.Key;
import dev.tidings.contracts.Json;

/** The message of every run. Each key gets every 64th number. */
@Contract(name = Numbered.CHANNEL + ".numbered", version = "1.0")
record Numbered(@Key int key, int number, String padding) {
  static final String CHANNEL = "delivery";
  static final String TOPIC = CHANNEL + ".numbered";
  static final int KEYS = 64;

  static Numbered of(int number, String padding) {
    return new Numbered(number % KEYS, number, padding);
  }

  static int numberOf(DeadLetter letter) {
    return Json.parse(letter.body()).path("number").intValue();
  }
}
