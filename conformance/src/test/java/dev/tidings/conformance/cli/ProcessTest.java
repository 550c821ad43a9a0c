package dev.tidings.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.cli.Main;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Json;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only shows in a process of its own: the locale, logs, signals and the heap. */
class ProcessTest {
  @TempDir
  Path folder;

  static ChildJvm tidings(String... args) {
    // Newer JDKs print a warning of their own when the broker's queues use Unsafe.
    return ChildJvm.of(Main.class)
        .options(
            Runtime.version().feature() >= 24
                ? new String[] {"--sun-misc-unsafe-memory-access=allow"}
                : new String[0])
        .options("-XX:TieredStopAtLevel=1")
        .env("LC_ALL", "C")
        .args(args);
  }

  private ChildProcess broker() {
    return tidings(
            "broker", "--port", "0", "--json", "--data", folder.resolve("data").toString())
        .start();
  }

  private static String url(ChildProcess broker) {
    return Json.parse(broker.awaitLine("tcp://")).path("url").stringValue();
  }

  @Test
  void theBrokerKeepsMessagesOverARestartAndTheOutputIsUtf8InAnyLocale() {
    try (ChildProcess broker = broker()) {
      Run.of("groups create g --topic a --url", url(broker)).exits(0);
      Run.of("publish a --text --url", url(broker)).input("Tromsø ☃").exits(0);
      assertThat(
              Run.of("broker --port 0 --data", folder.resolve("data")).exits(2).err())
          .contains("in use");
      broker.terminate();
      broker.awaitExit();
      assertThat(broker.lines()).hasSize(1);
    }
    try (ChildProcess broker = broker();
        ChildProcess tail = tidings("tail", "a", "--group", "g", "--count", "1")
            .env("TIDINGS_BROKER_URL", url(broker))
            .start()) {
      assertThat(tail.awaitExit()).isZero();
      assertThat(tail.lines()).hasSize(3).anyMatch(line -> line.endsWith("  Tromsø ☃"));
    }
  }

  @OnBothBrokers
  void aFailureIsOneLine(Stage stage) {
    try (ChildProcess tail = tidings("tail", "a", "--url", stage.broker().urlThrough(Ports.free()))
        .env("TIDINGS_CONNECT_TIMEOUT", "1s")
        .start()) {
      assertThat(tail.awaitExit()).isEqualTo(3);
      assertThat(tail.lines()).singleElement().asString().startsWith("error: ");
    }
  }

  @OnBothBrokers
  void aFileLargerThanTheHeapIsPublished(Stage stage) throws IOException {
    Path file = Files.write(
        folder.resolve("large.jsonl"), Collections.nCopies(3000, "\"" + "x".repeat(30_000) + "\""));

    try (ChildProcess publish = tidings(
            "publish", stage.channel(), file.toString(), "--url", stage.broker().url())
        .options("-Xmx64m")
        .start()) {
      assertThat(publish.awaitExit()).isZero();
      assertThat(publish.lines()).containsExactly("Sent: 3000 messages, lines 1 to 3000.");
    }
  }

  @OnBothBrokers
  void publishGivesItsAccountWhenItIsStopped(Stage stage) {
    try (ChildProcess publish = tidings(
            "publish", stage.channel(), "--json", "--url", stage.broker().url())
        .start()) {
      publish.send("{}");
      publish.awaitLine("\"sent\"");

      publish.terminate();

      publish.awaitExit();
      assertThat(publish.output()).contains("Sent: 1 message, line 1.", "Stopped there");
    }
  }
}
