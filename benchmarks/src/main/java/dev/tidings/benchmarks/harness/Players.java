package dev.tidings.benchmarks.harness;

import dev.tidings.benchmarks.work.Build;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The frameworks' JVMs, each started when it is first called. All have the same options. */
final class Players implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final List<String> options;
  private final Map<Jvm, ChildProcess> running = new EnumMap<>(Jvm.class);
  private final Map<Jvm, Integer> calls = new EnumMap<>(Jvm.class);

  Players(List<String> options) {
    this.options = options;
  }

  Player.Report call(Jvm jvm, Player.Call call) {
    ChildProcess player = running.computeIfAbsent(jvm, this::start);
    player.send(Player.JSON.writeValueAsString(call));
    int count = calls.merge(jvm, 1, Integer::sum);
    String line =
        player.awaitLines(text -> text.startsWith(Player.MARK), count, PATIENCE).get(count - 1);
    return Player.JSON.readValue(line.substring(Player.MARK.length()), Player.Report.class);
  }

  private ChildProcess start(Jvm jvm) {
    ChildJvm child = ChildJvm.of(Player.class)
        .options(
            "-Xms1g",
            "-Xmx1g",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.logFile="
                + Build.scratch(jvm.name().toLowerCase(Locale.ROOT) + ".log"))
        .options(options.toArray(String[]::new));
    return (jvm == Jvm.CLOUD_STREAM ? child.env("CLASSPATH", Build.cloudStream()) : child).start();
  }

  @Override
  public void close() {
    // Ending the input lets a profiler write its file.
    running.values().forEach(ChildProcess::closeInput);
    running.values().forEach(ChildProcess::awaitExit);
  }
}
