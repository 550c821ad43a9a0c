package dev.tidings.benchmarks.work;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What {@code scripts/bench} has built, from the project's root. */
public final class Build {
  /** The package of the Spring Cloud Stream application, which has a class path of its own. */
  public static final String CLOUD_STREAM = "dev.tidings.benchmarks.cloudstream";

  /** The command line's jar. */
  public static final String CLI = "cli/target/tidings.jar";

  private static final String CLASSES = "benchmarks/target/classes";

  /** The folder of the benchmarks' contracts. */
  public static final String CONTRACTS = CLASSES + "/contracts";

  /** The file that has the output of the last program that was run. */
  public static final Path OUTPUT = scratch("output");

  private Build() {}

  /** Gives the class path of the Spring Cloud Stream application. */
  public static String cloudStream() {
    return classPath("benchmarks/cloud-stream");
  }

  /** Gives the class path of a service that has one adapter and a logger, and nothing else. */
  public static String serviceOn(String url) {
    String logger = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(jar -> jar.contains("slf4j-simple"))
        .findFirst()
        .orElseThrow();
    return String.join(
        File.pathSeparator,
        CLASSES,
        logger,
        classPath(url.startsWith("amqp") ? "adapter-rabbitmq" : "adapter-artemis"));
  }

  /** Gives the place for a file or a folder that a run makes. */
  public static Path scratch(String name) {
    return Path.of("benchmarks", "target", "bench-" + name);
  }

  /** Runs a program that must succeed. */
  public static void run(String... command) throws IOException {
    Path errors = scratch("errors");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(OUTPUT.toFile()).redirectError(errors.toFile());
    if (builder.start().onExit().join().exitValue() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + Files.readString(errors));
    }
  }

  private static String classPath(String module) {
    try {
      return module + "/target/classes" + File.pathSeparator
          + Files.readString(Path.of(module, "target", "classpath.txt"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
