package dev.tidings.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/**
 * The program of a framework's JVM. It does a round for each {@link Call} on its standard input.
 */
final class Player {
  /** Starts the line of each {@link Report}. */
  static final String MARK = "report ";

  static final JsonMapper JSON = new JsonMapper();

  private static final long CALM_MILLIS = 40;

  /**
   * Asks for a round, which starts the contender if it is new.
   *
   * @param messages zero to stop it instead
   * @param weigh whether to weigh a contender that lives for this round alone
   */
  record Call(String type, Setup setup, int messages, boolean weigh) {
    Contender start() throws ReflectiveOperationException {
      return Class.forName(type)
          .asSubclass(Contender.class)
          .getConstructor(Setup.class)
          .newInstance(setup);
    }
  }

  /**
   * How a round went.
   *
   * @param millis how long it took, with its untimed parts
   * @param compilingMillis how long the JIT compiler worked meanwhile
   */
  record Report(Map<Measure, Double> figures, double millis, long compilingMillis) {}

  private final Map<Setup, Contender> contenders = new HashMap<>();

  public static void main(String[] args) {
    Player player = new Player();
    try (BufferedReader calls = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String line = calls.readLine(); line != null; line = calls.readLine()) {
        System.out.println(
            MARK + JSON.writeValueAsString(player.obey(JSON.readValue(line, Call.class))));
      }
    } catch (Exception | Error e) {
      e.printStackTrace(System.err);
    }
    // The clients' threads would keep the process alive.
    System.exit(0);
  }

  private Report obey(Call call) throws Exception {
    if (call.weigh()) {
      return new Report(Map.of(Measure.HEAP, Scales.weigh(call::start, call.messages())), 0, 0);
    }
    Contender contender = contenders.get(call.setup());
    if (contender == null) {
      contender = call.start();
      contenders.put(call.setup(), contender);
    }
    if (call.messages() == 0) {
      contenders.remove(call.setup());
      contender.stop();
      return new Report(Map.of(), 0, 0);
    }
    long compiled = compilingMillis();
    long start = System.nanoTime();
    Map<Measure, Double> figures = contender.round(call.messages());
    double millis = (System.nanoTime() - start) / 1e6;
    awaitCalm();
    return new Report(figures, millis, compilingMillis() - compiled);
  }

  /**
   * Lets the compiler and the collector finish, which would otherwise be at the next contender's
   * cost.
   */
  private static void awaitCalm() throws InterruptedException {
    Duration before = Duration.ZERO;
    for (int i = 0; i < 100; i++) {
      Duration used = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
      if (used.minus(before).toMillis() <= CALM_MILLIS / 4) {
        return;
      }
      before = used;
      TimeUnit.MILLISECONDS.sleep(CALM_MILLIS);
    }
  }

  private static long compilingMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }
}
