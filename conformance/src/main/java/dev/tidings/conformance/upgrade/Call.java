package dev.tidings.conformance.upgrade;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** One handler call of an instance that runs side by side with another. */
record Call(String release, String group, int number, int attempt, boolean succeeded) {
  /** Adds it to the file that all instances share, which so has the calls in their true order. */
  void append(Environment environment) throws IOException {
    String line = release + " " + group + " " + number + " " + attempt + " " + succeeded + "\n";
    Files.writeString(
        file(environment), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static List<Call> readAll(Environment environment) {
    try {
      String text = Files.exists(file(environment)) ? Files.readString(file(environment)) : "";
      // The last line may be on its way.
      return text.substring(0, text.lastIndexOf('\n') + 1)
          .lines()
          .map(Call::parse)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Call parse(String line) {
    String[] words = line.split(" ", -1);
    return new Call(
        words[0],
        words[1],
        Integer.parseInt(words[2]),
        Integer.parseInt(words[3]),
        Boolean.parseBoolean(words[4]));
  }

  private static Path file(Environment environment) {
    return environment.folder().resolve("calls.txt");
  }
}
