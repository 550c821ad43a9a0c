package dev.tidings.benchmarks.throughput;

import dev.tidings.Publisher;
import dev.tidings.Receipt;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.benchmarks.work.Order;
import dev.tidings.conformance.rig.TestBroker;
import java.util.concurrent.CompletableFuture;

/** An annotated publisher and handler, as two services with no setting changed. */
final class WithTidings extends Throughput {
  @Publisher
  interface Orders {
    CompletableFuture<Receipt> place(Order order);
  }

  @Subscriber(group = "handlers")
  final class Handler {
    @Subscribe
    void on(Order order) {
      tally.handled(order);
    }
  }

  private final Tidings sending;
  private final Tidings receiving;
  private final Orders orders;

  WithTidings(TestBroker broker, String channel) {
    // An annotation's topic is fixed, so its channel is mapped to the one that is ours alone.
    Tidings.Builder builder =
        Tidings.builder().url(broker.url()).service("bench").set("channels.bench.address", channel);
    receiving = builder.connect();
    receiving.subscribe(new Handler());
    sending = builder.connect();
    orders = sending.publisher(Orders.class);
  }

  @Override
  void publish(Order order) {
    var unused = orders.place(order).whenComplete((receipt, failure) -> tally.published(failure));
  }

  @Override
  public void stop() {
    sending.close();
    receiving.close();
  }
}
