package dev.tidings.shop;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A running {@code java -jar}, with its output in a file. */
record Jar(Process process, Path log) implements AutoCloseable {
  static Jar run(String jar, String name, String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-jar",
        jar));
    command.addAll(List.of(args));
    Path log = Path.of("target", name + ".log");
    return new Jar(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start(),
        log);
  }

  void awaitOutput(String text) {
    await("'" + text + "' in " + log).atMost(Duration.ofMinutes(3)).until(() -> {
      boolean alive = process.isAlive();
      String output = Files.readString(log);
      if (!alive && !output.contains(text)) {
        throw new IllegalStateException("It ended without printing '" + text + "':\n" + output);
      }
      return output.contains(text);
    });
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
