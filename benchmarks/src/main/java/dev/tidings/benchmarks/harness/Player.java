package dev.tidings.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.json.JsonMapper;

/**
 * The program of a framework's JVM. It does a round for each {@link Call} on its standard input.
 */
final class Player {
  /** Starts the line of each {@link Report}. */
  static final String MARK = "report ";

  static final JsonMapper JSON = new JsonMapper();

  private static final long WEIGH_MILLIS = 250;
  private static final long CALM_MILLIS = 40;

  /**
   * Asks for a round, which starts the contender if it is new.
   *
   * @param messages zero to stop it instead
   * @param weigh whether to add the most heap that was alive
   */
  record Call(String type, Setup setup, int messages, boolean weigh) {}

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
    Contender contender = contenders.get(call.setup());
    if (contender == null) {
      contender = Class.forName(call.type())
          .asSubclass(Contender.class)
          .getConstructor(Setup.class)
          .newInstance(call.setup());
      contenders.put(call.setup(), contender);
    }
    if (call.messages() == 0) {
      contenders.remove(call.setup());
      contender.stop();
      return new Report(Map.of(), 0, 0);
    }
    long compiled = compilingMillis();
    long start = System.nanoTime();
    Map<Measure, Double> figures =
        call.weigh() ? weighed(contender, call.messages()) : contender.round(call.messages());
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

  private static Map<Measure, Double> weighed(Contender contender, int messages) throws Exception {
    AtomicLong most = new AtomicLong();
    Runnable weigh = () -> {
      System.gc();
      long alive = ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == java.lang.management.MemoryType.HEAP)
          .mapToLong(pool -> pool.getCollectionUsage().getUsed())
          .sum();
      most.accumulateAndGet(alive, Math::max);
    };
    weigh.run();
    ScheduledExecutorService scales = Executors.newSingleThreadScheduledExecutor();
    try {
      var unused =
          scales.scheduleWithFixedDelay(weigh, WEIGH_MILLIS, WEIGH_MILLIS, TimeUnit.MILLISECONDS);
      Map<Measure, Double> figures = new EnumMap<>(contender.round(messages));
      figures.put(Measure.HEAP, most.get() / (double) (1 << 20));
      return figures;
    } finally {
      scales.shutdownNow();
    }
  }
}
