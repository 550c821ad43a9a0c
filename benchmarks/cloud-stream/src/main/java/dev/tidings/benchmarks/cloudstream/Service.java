package dev.tidings.benchmarks.cloudstream;

import dev.tidings.benchmarks.work.Order;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import java.io.IOException;

/** Publishes one order, says so when its handler has it, and then idles until its input ends. */
public final class Service {
  private Service() {}

  /** Takes the broker's URL. */
  public static void main(String[] args) throws IOException {
    Setup setup = new Setup(args[0], "starting", Work.PLAIN.with(Work.Tuning.DEFAULTS));
    try (Application application = new Application(
        setup, order -> System.out.println(dev.tidings.benchmarks.startup.Service.HANDLED))) {
      application.publish(Order.number(0)).join();
      System.in.readAllBytes();
    }
  }
}
