package dev.tidings.benchmarks.ours;

import dev.tidings.Tidings;
import dev.tidings.benchmarks.work.Setup;

/** A {@code @Publisher} interface and {@code @Subscriber} classes. */
public final class WithAnnotations extends WithTidings {
  private final Tidings bus;
  private final Sending<Object> sending;

  /** Connects. */
  public WithAnnotations(Setup setup) throws Exception {
    super(setup);
    Classes classes = new Classes(setup);
    bus = configure(Tidings.builder()).connect();
    bus.subscribe(classes.subscribers(this));
    sending = bus.publisher(classes.publisher());
  }

  @Override
  Sending<Object> sending() {
    return sending;
  }

  @Override
  void close() {
    bus.close();
  }
}
