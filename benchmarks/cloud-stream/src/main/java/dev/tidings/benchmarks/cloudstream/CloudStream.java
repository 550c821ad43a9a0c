package dev.tidings.benchmarks.cloudstream;

import dev.tidings.benchmarks.work.Flow;
import dev.tidings.benchmarks.work.Setup;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;

/** A {@code StreamBridge} and a {@code Consumer} bean. */
public final class CloudStream extends Flow {
  private final Application application;

  /** Starts the application. */
  public CloudStream(Setup setup) {
    super(setup);
    application = new Application(setup, payload -> handle(0, payload));
  }

  @Override
  protected void publish(Iterator<Object> payloads) {
    while (payloads.hasNext()) {
      CompletableFuture<?> outcome =
          application.publish(payloads.next()).whenComplete((none, failure) -> published(failure));
      if (work.pace().blocks()) {
        outcome.join();
      }
    }
  }

  @Override
  public void stop() {
    application.close();
  }
}
