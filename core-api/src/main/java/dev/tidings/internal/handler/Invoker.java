package dev.tidings.internal.handler;

import dev.tidings.Delivery;
import dev.tidings.Extension;
import dev.tidings.Metadata;
import dev.tidings.internal.extension.Extensions;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Calls a subscriber's handlers on one channel, inside the bus's extensions and with the message's
 * id in the log's context.
 */
public final class Invoker {
  private static final String MDC_KEY = "messageId";

  private final @Nullable String group;
  private final String channel;
  private final Extensions extensions;

  /** Makes one for a subscriber on a channel. */
  public Invoker(SubscriberDefinition subscriber, String channel, Extensions extensions) {
    this.group = subscriber.broadcast() ? null : subscriber.name();
    this.channel = channel;
    this.extensions = extensions;
  }

  /**
   * Runs a handler, and waits for the stage that it may return.
   *
   * @param again whether this is a replay that asked to be handled again
   * @param beforeCommit run after a handler with an inbox, while its transaction is still open
   */
  public void run(
      Plan.Call call, Delivery delivery, boolean again, Extension.Invocation beforeCommit)
      throws Throwable {
    Handler handler = call.handler();
    MDC.put(MDC_KEY, delivery.id());
    try {
      extensions.handle(
          new Extension.HandlerCall(
              group, channel, handler.name(), delivery, handler.inbox(), handler.inbox() && !again),
          () -> {
            if (handler.body().run(call.payload(), delivery) instanceof CompletionStage<?> stage) {
              stage.toCompletableFuture().get();
            }
            if (handler.inbox()) {
              beforeCommit.proceed();
            }
          });
    } finally {
      MDC.remove(MDC_KEY);
    }
  }

  /** Tells the extensions of a message's fate. */
  public void note(Extension.Fate fate, Metadata message) {
    extensions.noted(fate, group, channel, message);
  }

  /** Gives the wait before a retry, which an extension may change. */
  public Duration retryDelay(Duration planned) {
    return extensions.retryDelay(planned);
  }
}
