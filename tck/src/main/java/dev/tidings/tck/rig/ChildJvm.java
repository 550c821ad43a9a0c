package dev.tidings.tck.rig;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs a main class in a JVM of its own, on the current class path.
 *
 * <pre>{@code
 * try (ChildProcess worker = ChildJvm.of(Worker.class).options("-Xmx128m").args(broker.url()).start()) {
 *   worker.awaitLine("ready");
 *   worker.terminate();
 *   worker.awaitExit();
 * }
 * }</pre>
 */
public final class ChildJvm {
  private final String main;
  // A child would otherwise follow the class path's settings, and overwrite its parent's log file.
  private final List<String> options =
      new ArrayList<>(List.of("-XX:-UsePerfData", "-Dorg.slf4j.simpleLogger.logFile=System.err"));
  private final List<String> args = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Consumer<String> listener = line -> {};

  private ChildJvm(String main) {
    this.main = main;
  }

  /** Describes a JVM that runs this class. */
  public static ChildJvm of(Class<?> main) {
    return of(main.getName());
  }

  /** Describes a JVM that runs a class from another {@code CLASSPATH}, which {@link #env} sets. */
  public static ChildJvm of(String main) {
    return new ChildJvm(main);
  }

  /** Adds JVM options, such as {@code -Xmx128m} or {@code -Dkey=value}. */
  public ChildJvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  /** Adds arguments for the main method. */
  public ChildJvm args(String... more) {
    args.addAll(List.of(more));
    return this;
  }

  /** Sets a variable, on top of this JVM's environment. */
  public ChildJvm env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Hands each line of output to the listener as it comes, on one thread. */
  public ChildJvm onLine(Consumer<String> listener) {
    this.listener = listener;
    return this;
  }

  /** Starts a JVM; each call starts another. */
  public ChildProcess start() {
    List<String> command = new ArrayList<>(List.of(tool("java")));
    command.addAll(options);
    command.add(main);
    command.addAll(args);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().putAll(environment);
    return new ChildProcess(main.substring(main.lastIndexOf('.') + 1), builder, listener);
  }

  /** Returns the path of one of the JDK's programs. */
  public static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
