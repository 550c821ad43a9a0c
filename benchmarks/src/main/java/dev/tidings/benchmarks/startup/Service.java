package dev.tidings.benchmarks.startup;

import dev.tidings.Publisher;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.benchmarks.work.Order;
import java.io.IOException;

/** Publishes one order, says so when its handler has it, and then idles until its input ends. */
public final class Service {
  /** What a service prints once it has handled its first message. */
  public static final String HANDLED = "The first message is handled";

  @Publisher
  interface Orders {
    void place(Order order);
  }

  @Subscriber(group = "handlers")
  static final class Handler {
    @Subscribe
    void on(Order order) {
      System.out.println(HANDLED);
    }
  }

  private Service() {}

  /** Takes the broker's URL, and a number of further groups to run. */
  public static void main(String[] args) throws IOException {
    try (Tidings bus = Tidings.builder().url(args[0]).service("bench").connect()) {
      bus.subscribe(new Handler());
      for (int i = 0; i < Integer.parseInt(args[1]); i++) {
        bus.topic("idle", String.class).subscribe("idler" + i, text -> {});
      }
      bus.publisher(Orders.class).place(Order.number(0));
      System.in.readAllBytes();
    }
  }
}
