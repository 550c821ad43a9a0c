package dev.tidings.benchmarks.ours;

import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A {@code bus.topic}, with lambdas for handlers. */
public final class WithTopic extends WithTidings implements Sending<Object> {
  private final Tidings bus;
  private final Topic<Object> topic;

  /** Connects. */
  @SuppressWarnings("unchecked") // It is only given payloads of the work's kind.
  public WithTopic(Setup setup) {
    super(setup);
    bus = configure(Tidings.builder()).connect();
    topic = (Topic<Object>) bus.topic(RawCodec.TOPIC, work.cargo().kind().type());
    Topic<Object> wanted = work.twist() == Work.Twist.FILTER ? topic.where(FILTER) : topic;
    for (int i = 0; i < work.groups(); i++) {
      int group = i;
      if (work.twist() == Work.Twist.BROADCAST) {
        wanted.listen(payload -> handle(group, payload));
      } else {
        wanted.subscribe(setup.group(group), payload -> handle(group, payload));
      }
    }
  }

  /**
   * Whether a topic can do this work. It has no ordered groups or upcasters, and gives a group one
   * handler.
   */
  public static boolean canDo(Work work) {
    return work.handlers() == 1
        && work.twist() != Work.Twist.ORDERED
        && work.twist() != Work.Twist.UPCAST;
  }

  @Override
  public void send(Object payload) {
    topic.publish(payload);
  }

  @Override
  public CompletableFuture<Receipt> sendAsync(Object payload) {
    return topic.publishAsync(payload);
  }

  @Override
  public void sendAll(List<Object> payloads) {
    topic.publishAll(payloads);
  }

  @Override
  Sending<Object> sending() {
    return this;
  }

  @Override
  void close() {
    bus.close();
  }
}
