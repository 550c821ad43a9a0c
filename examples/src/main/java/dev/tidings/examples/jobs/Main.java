package dev.tidings.examples.jobs;

import static dev.tidings.examples.Demo.waitUntil;

import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** One worker is stopped in the middle of a job, and the other does it. */
public final class Main {
  private Main() {}

  /** Takes no arguments. */
  public static void main(String[] args) throws InterruptedException {
    try (Tidings office = service("office").connect();
        Tidings second = service("printer").connect()) {
      Topic<Worker.Job> jobs = office.topic("job.requested", Worker.Job.class);
      Subscription ben;

      try (Tidings first = service("printer").set("close.timeout", "500ms").connect()) {
        CountDownLatch jammed = new CountDownLatch(1);
        first.subscribe(new Worker("Ada", () -> {
          jammed.countDown();
          Thread.sleep(Long.MAX_VALUE);
        }));
        jobs.publish(new Worker.Job("the report", 5));
        waitUntil(() -> jammed.getCount() == 0);

        System.out.println(
            "Ada's printer jams. Ben joins, and Ada is shut down with her job unfinished.");
        ben = second.subscribe(new Worker("Ben", () -> Thread.sleep(50)));
      }

      jobs.publishAll(List.of(new Worker.Job("the menu", 1), new Worker.Job("the poster", 2)));
      waitUntil(() -> ben.counts().handled() >= 3);
    }
  }

  /** Each of these stands for a process. */
  private static Tidings.Builder service(String name) {
    return Tidings.builder().service(name);
  }
}
