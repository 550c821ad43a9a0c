package dev.tidings.tck.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Ends the rig's processes and deletes its folders once this JVM is gone. A shutdown hook would
 * miss {@code kill -9}, so a shell does it, when the pipe from this JVM closes.
 */
public final class Janitor {
  private static final String SCRIPT = """
      trap '' HUP INT TERM
      while read -r pids; do running=$pids; done
      [ -z "$running" ] || kill -9 $running
      rm -rf "$1" || { sleep 1; rm -rf "$1"; }
      """;

  private static final Path ROOT = Io.get(() -> Files.createTempDirectory("tidings-rig-"));
  private static final Process SHELL =
      Io.get(() -> new ProcessBuilder("sh", "-c", SCRIPT, "janitor", ROOT.toString())
          .redirectOutput(Redirect.DISCARD)
          .redirectError(Redirect.DISCARD)
          .start());
  private static final PrintStream PIPE = new PrintStream(SHELL.getOutputStream(), true, UTF_8);
  private static final Set<String> RUNNING = new HashSet<>();

  private Janitor() {}

  static synchronized Process start(ProcessBuilder builder) {
    Process process = Io.get(builder::start);
    RUNNING.add(Long.toString(process.pid()));
    PIPE.println(String.join(" ", RUNNING));
    var unused = process.onExit().thenAccept(Janitor::forget);
    return process;
  }

  /** The id of a process that has ended may be given to a stranger. */
  private static synchronized void forget(Process process) {
    RUNNING.remove(Long.toString(process.pid()));
    PIPE.println(String.join(" ", RUNNING));
  }

  /** Creates a temporary folder. */
  public static Path newFolder(String name) {
    return Io.get(() -> Files.createTempDirectory(ROOT, name + "-"));
  }

  /** Deletes a folder now, if it exists. */
  public static void delete(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    Io.run(() -> {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    });
  }
}
