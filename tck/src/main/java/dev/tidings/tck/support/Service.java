package dev.tidings.tck.support;

import static dev.tidings.tck.support.BaseStage.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A program that uses Tidings, in a JVM of its own that never outlives this one. */
public final class Service implements AutoCloseable {
  private final Process process;
  private final Queue<String> lines = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Void> reading;

  private Service(Process process) {
    this.process = process;
    reading = Background.run(() -> process.inputReader(UTF_8).lines().forEach(lines::add));
  }

  /**
   * Starts it on the stage's broker, with the stage's channel as its argument.
   *
   * @param options for the JVM, such as {@code -Dtidings.retry.delays=1s}
   */
  public static Service start(BaseStage stage, Class<?> main, String... options) {
    List<String> command = new ArrayList<>(List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-Dslf4j.provider=org.slf4j.simple.SimpleServiceProvider",
        "-Dorg.slf4j.simpleLogger.logFile=System.err",
        "-Dtidings.broker.url=" + stage.url()));
    command.addAll(List.of(options));
    command.addAll(List.of(Launcher.class.getName(), main.getName(), stage.channel()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    try {
      return stage.closeLater(new Service(builder.start()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns what it has printed and logged so far. */
  public List<String> lines() {
    return List.copyOf(lines);
  }

  /** Returns the rest of each line that starts with this text. */
  public List<String> after(String start) {
    return lines.stream()
        .filter(line -> line.startsWith(start))
        .map(line -> line.substring(start.length()))
        .toList();
  }

  /** Waits for so many lines that start with this text, and returns the rest of each. */
  public List<String> await(String start, int count) {
    patiently()
        .untilAsserted(() -> assertThat(after(start))
            .as(() -> "lines that start with '" + start + "' in " + this)
            .hasSizeGreaterThanOrEqualTo(count));
    return after(start);
  }

  /** Writes a line to its standard input. */
  public void send(String line) throws IOException {
    process.outputWriter(UTF_8).append(line + "\n").flush();
  }

  /** Tells whether it still runs. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGTERM, and does not wait. */
  public void terminate() {
    process.toHandle().destroy();
  }

  /** Waits for it and its output to end, and returns its exit code. */
  public int awaitExit() {
    patiently().until(() -> reading.isDone() && !process.isAlive());
    return process.exitValue();
  }

  /** Sends SIGKILL, and waits until it is gone. */
  public void kill() {
    process.toHandle().destroyForcibly();
    awaitExit();
  }

  @Override
  public void close() {
    kill();
  }

  @Override
  public String toString() {
    List<String> all = lines();
    return "the output that ends:\n"
        + String.join("\n", all.subList(Math.max(0, all.size() - 40), all.size()));
  }

  /** Runs the class that its first argument names, until the parent process is gone. */
  static final class Launcher {
    private Launcher() {}

    public static void main(String[] args) throws ReflectiveOperationException {
      var unused = ProcessHandle.current()
          .parent()
          .orElseThrow()
          .onExit()
          .thenRun(() -> Runtime.getRuntime().halt(1));
      var main = Class.forName(args[0]).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) new String[] {args[1]});
    }
  }
}
