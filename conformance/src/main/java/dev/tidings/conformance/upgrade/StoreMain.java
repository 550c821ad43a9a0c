package dev.tidings.conformance.upgrade;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Stores every format that a release has, and writes down what must be found of each. */
final class StoreMain {
  private StoreMain() {}

  public static void main(String[] args) throws Exception {
    Environment environment = Environment.of(args);
    // Backwards, so that the retries, which are opened first, are still waiting then.
    List<Format> formats = new ArrayList<>(Format.all());
    Collections.reverse(formats);
    for (Format format : formats) {
      if (format.existsIn(args[5])) {
        Files.write(expectations(environment, format), format.store(environment));
      }
    }
  }

  static Path expectations(Environment environment, Format format) {
    return environment.folder().resolve(format.name() + ".txt");
  }
}
