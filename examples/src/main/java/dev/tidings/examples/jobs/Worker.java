package dev.tidings.examples.jobs;

import dev.tidings.Contract;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;

/** The instances of a group share its jobs. A job stays on the broker until its handler returns. */
@Subscriber(group = "printers")
class Worker {
  @Contract(name = "job.requested", version = "1.0")
  record Job(String document, int pages) {}

  /** Takes a job's time. */
  interface Printer {
    void printPage() throws InterruptedException;
  }

  private final String name;
  private final Printer printer;

  Worker(String name, Printer printer) {
    this.name = name;
    this.printer = printer;
  }

  @Subscribe
  void print(Job job) throws InterruptedException {
    System.out.println("  " + name + " starts " + job.document());
    for (int page = 0; page < job.pages(); page++) {
      printer.printPage();
    }
    System.out.println("  " + name + " finishes " + job.document());
  }
}
