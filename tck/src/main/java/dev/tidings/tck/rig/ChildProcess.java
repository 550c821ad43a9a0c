package dev.tidings.tck.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A running program, with its standard output and error as lines. It never outlives this JVM. A
 * wait that fails throws with the end of the output.
 */
public final class ChildProcess implements AutoCloseable {
  /** Generous, since it only costs time when a test fails. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private final String name;
  private final Process process;
  private final Thread reader;
  private final List<String> lines = new ArrayList<>();
  private boolean outputEnded;

  ChildProcess(String name, ProcessBuilder builder, Consumer<String> listener) {
    this.name = name;
    this.process = Janitor.start(builder.redirectErrorStream(true));
    this.reader = Io.inBackground("rig-output-" + process.pid(), () -> read(listener));
  }

  /** Starts a program, which errors call by this name. */
  public ChildProcess(String name, ProcessBuilder builder) {
    this(name, builder, line -> {});
  }

  private void read(Consumer<String> listener) {
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        listener.accept(line);
        add(line);
      }
    } catch (IOException e) {
      add("(the rest of the output is unreadable: " + e + ")");
    } finally {
      synchronized (this) {
        outputEnded = true;
        notifyAll();
      }
    }
  }

  private synchronized void add(String line) {
    lines.add(line);
    notifyAll();
  }

  /** Returns the lines printed so far. */
  public synchronized List<String> lines() {
    return List.copyOf(lines);
  }

  /** Returns all that was printed so far. */
  public String output() {
    return String.join("\n", lines());
  }

  /** Returns the rest of each line so far that starts with this text. */
  public List<String> after(String start) {
    return lines().stream()
        .filter(line -> line.startsWith(start))
        .map(line -> line.substring(start.length()))
        .toList();
  }

  /**
   * Waits up to a minute for so many lines that start with this text, and then is like
   * {@link #after}.
   */
  public List<String> awaitAfter(String start, int count) {
    awaitLines(
        count + " times '" + start + "'",
        line -> line.startsWith(start),
        count,
        Duration.ofMinutes(1));
    return after(start);
  }

  /** Returns the first line that contains the text, waiting up to two minutes for it. */
  public String awaitLine(String text) {
    return awaitLines("'" + text + "'", line -> line.contains(text), 1, PATIENCE)
        .get(0);
  }

  /** Returns the first line that passes the test, waiting for it if need be. */
  public String awaitLine(Predicate<String> test, Duration timeout) {
    return awaitLines(test, 1, timeout).get(0);
  }

  /** Returns the first {@code count} lines that pass the test, waiting for them if need be. */
  public List<String> awaitLines(Predicate<String> test, int count, Duration timeout) {
    return awaitLines(count + " matching line(s)", test, count, timeout);
  }

  private synchronized List<String> awaitLines(
      String wanted, Predicate<String> test, int count, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    List<String> found = new ArrayList<>();
    int next = 0;
    while (found.size() < count) {
      long left = deadline - System.nanoTime();
      if (next < lines.size()) {
        String line = lines.get(next++);
        if (test.test(line)) {
          found.add(line);
        }
      } else if (outputEnded) {
        throw failure("ended without printing " + wanted);
      } else if (left <= 0) {
        throw failure("did not print " + wanted + " within " + timeout);
      } else {
        Io.run(() -> TimeUnit.NANOSECONDS.timedWait(this, left));
      }
    }
    return found;
  }

  /** Writes a line to the program's standard input. */
  public void send(String line) {
    Io.run(() -> process.outputWriter(UTF_8).append(line + "\n").flush());
  }

  /** Ends the program's standard input. */
  public void closeInput() {
    Io.run(() -> process.getOutputStream().close());
  }

  /** Sends SIGTERM, and does not wait. */
  public void terminate() {
    // Process.destroy would also close the output, and lose what the program says as it shuts down.
    process.toHandle().destroy();
  }

  /** Sends a signal by its name, such as {@code STOP} or {@code CONT}. */
  public void signal(String signal) {
    new ChildProcess("kill", new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid()))
        .result();
  }

  /** Sends SIGKILL, and waits until the program is gone. */
  public void kill() {
    process.toHandle().destroyForcibly();
    awaitExit();
  }

  /** Waits up to two minutes for the program and its output to end, and returns its exit code. */
  public int awaitExit() {
    return awaitExit(PATIENCE);
  }

  /** Waits for the program and its output to end, and returns its exit code. */
  public int awaitExit(Duration timeout) {
    if (!Io.get(() -> process.waitFor(timeout.toNanos(), TimeUnit.NANOSECONDS))) {
      throw failure("still runs after " + timeout);
    }
    Io.run(() -> reader.join(PATIENCE.toMillis()));
    return process.exitValue();
  }

  /** Waits for the program to succeed, and returns its output. */
  public String result() {
    try (ChildProcess self = this) {
      int code = self.awaitExit();
      if (code != 0) {
        throw failure("exited with " + code);
      }
      return output();
    }
  }

  /** Tells whether the program still runs. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns the program's process id. */
  public long pid() {
    return process.pid();
  }

  /** Kills the program if it still runs. */
  @Override
  public void close() {
    kill();
  }

  private synchronized IllegalStateException failure(String what) {
    List<String> last = lines.subList(Math.max(0, lines.size() - 60), lines.size());
    return new IllegalStateException(
        name + " " + what + ". Its output ends:\n" + String.join("\n", last));
  }
}
