package dev.tidings.internal.replay;

import dev.tidings.TidingsException;
import dev.tidings.internal.extension.LogContext;
import dev.tidings.internal.handler.Failure;
import dev.tidings.internal.handler.HandlerDelivery;
import dev.tidings.internal.handler.Invoker;
import dev.tidings.internal.handler.Plan;
import dev.tidings.internal.handler.Router;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.publish.PublishScope;
import dev.tidings.internal.wire.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs local handlers, on the replay's own thread. */
final class HandlerSink implements Sink {
  private static final Logger LOG = LoggerFactory.getLogger(HandlerSink.class);

  private record Target(Router router, Invoker invoker) {}

  private final Map<String, List<Target>> targets = new HashMap<>();
  private final boolean again;

  HandlerSink(List<SubscriberDefinition> definitions, Replayer bus, boolean again) {
    this.again = again;
    for (SubscriberDefinition subscriber : definitions) {
      for (String channel : subscriber.byChannel().keySet()) {
        targets
            .computeIfAbsent(channel, name -> new ArrayList<>())
            .add(new Target(
                new Router(subscriber, channel, bus.contracts()),
                new Invoker(subscriber, channel, bus.extensions())));
      }
    }
  }

  @Override
  public Result accept(String channel, Envelope message) {
    Result result = Result.PASSED_OVER;
    for (Target target : targets.getOrDefault(channel, List.of())) {
      Plan plan = target.router().route(message, topic -> false);
      for (Plan.Call call : plan.calls()) {
        PublishScope scope = PublishScope.open();
        try {
          target
              .invoker()
              .run(
                  call, new HandlerDelivery(message, call, false, false, true), again, scope::await)
              .toCompletableFuture()
              .get();
          scope.await();
          result = result == Result.UNREADABLE ? result : Result.REPLAYED;
        } catch (Throwable thrown) {
          throw stopped(message, Failure.thrown(call.handler(), thrown));
        } finally {
          var unused = scope.close();
        }
      }
      for (Failure failure : plan.failures()) {
        if (failure.error() != null) {
          throw stopped(message, failure);
        }
        try (LogContext context = target.invoker().logContext(message)) {
          LOG.warn("Message {} is left out of the replay: {}", message.id(), failure.reason());
        }
        result = Result.UNREADABLE;
      }
    }
    return result;
  }

  private static TidingsException stopped(Envelope message, Failure failure) {
    if (failure.error() instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return new TidingsException(
        "The replay stopped at message " + message.id() + " of " + message.time() + ": "
            + failure.reason(),
        failure.error());
  }
}
