package dev.tidings.registry.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the programs that the tests need. A missing one fails the test. */
final class Tools {
  static final boolean ROOT = System.getProperty("user.name").equals("root");

  private Tools() {}

  /** The path in an environment variable, or else the program on PATH. */
  static Path find(String variable, String program) {
    return Optional.ofNullable(System.getenv(variable))
        .map(Path::of)
        .or(() -> Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv("PATH"))
            .map(folder -> Path.of(folder, program))
            .filter(Files::isExecutable)
            .findFirst())
        .orElseThrow(() -> missing(variable));
  }

  static AssertionError missing(String variable) {
    return new AssertionError(
        variable + " is not set. Run the tests with scripts/test, which installs what they need.");
  }

  /** Runs a command to its end, and gives its output. */
  static String run(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%n%s", command.command(), output).isZero();
    return output;
  }

  /** A JVM with the tests' class path. */
  static ProcessBuilder java(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>(List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-Dorg.slf4j.simpleLogger.logFile=System.err",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
