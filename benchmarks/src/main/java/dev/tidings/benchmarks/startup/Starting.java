package dev.tidings.benchmarks.startup;

import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.nio.file.Files;
import java.util.Map;

/**
 * Times a new JVM with default options until its service has handled a message, and then reads its
 * resident memory. The queues are there from the warm-up, as they are for every start but a
 * service's first.
 */
public class Starting implements Contender {
  private final ChildJvm service;

  /** Prepares to start Tidings. */
  public Starting(Setup setup) {
    this(ChildJvm.of(Service.class), Build.serviceOn(setup.url()), setup.url(), "0");
  }

  Starting(ChildJvm main, String classPath, String... args) {
    service = main.env("CLASSPATH", classPath).args(args);
  }

  @Override
  public final Map<Measure, Double> round(int messages) throws Exception {
    long start = System.nanoTime();
    try (ChildProcess process = service.start()) {
      process.awaitLine(Service.HANDLED);
      Map<Measure, Double> figures = measure(process, (System.nanoTime() - start) / 1e9);
      // A clean end acknowledges the message, which the next start would otherwise find waiting.
      process.closeInput();
      process.awaitExit();
      return figures;
    }
  }

  Map<Measure, Double> measure(ChildProcess process, double seconds) throws Exception {
    Build.run("ps", "-o", "rss=", "-p", Long.toString(process.pid()));
    String kibibytes = Files.readString(Build.OUTPUT);
    return Map.of(
        Measure.TIME, seconds, Measure.RESIDENT, Long.parseLong(kibibytes.strip()) / 1024.0);
  }

  /** The same for Spring Cloud Stream. */
  public static final class CloudStream extends Starting {
    /** Prepares to start it. */
    public CloudStream(Setup setup) {
      super(ChildJvm.of(Build.CLOUD_STREAM + ".Service"), Build.cloudStream(), setup.url());
    }
  }
}
