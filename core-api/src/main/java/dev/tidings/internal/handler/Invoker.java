package dev.tidings.internal.handler;

import dev.tidings.Delivery;
import dev.tidings.Extension;
import dev.tidings.Metadata;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.extension.LogContext;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Calls a subscriber's handlers on one channel, inside the bus's extensions and the message's log
 * context.
 */
public final class Invoker {
  /** What must succeed before an inbox commits. */
  public interface BeforeCommit {
    /** Waits for it. */
    void run() throws Exception;
  }

  private record Call(@Nullable String group, String channel, String handler, Delivery delivery)
      implements Extension.HandlerCall {}

  private record Outcome(Kind kind, @Nullable String group, String channel, Metadata message)
      implements Extension.Outcome {}

  private final @Nullable String group;
  private final String channel;
  private final Extensions extensions;

  /** Creates one for a subscriber on a channel. */
  public Invoker(SubscriberDefinition subscriber, String channel, Extensions extensions) {
    this.group = subscriber.broadcast() ? null : subscriber.name();
    this.channel = channel;
    this.extensions = extensions;
  }

  /**
   * Runs a handler, and returns its stage, which is {@link Extensions#DONE} if it has none.
   *
   * @param again whether this is a replay that asked to be handled again
   * @param beforeCommit run after a handler with an inbox, while its transaction is still open
   */
  public CompletionStage<?> run(
      Plan.Call call, Delivery delivery, boolean again, BeforeCommit beforeCommit)
      throws Throwable {
    Handler handler = call.handler();
    try (LogContext context = logContext(delivery)) {
      return extensions.isEmpty()
          ? invoke(call, delivery, beforeCommit)
          : extensions.handle(
              new Call(group, channel, handler.name(), delivery),
              handler.inbox(),
              again,
              () -> invoke(call, delivery, beforeCommit));
    }
  }

  private static CompletionStage<?> invoke(
      Plan.Call call, Delivery delivery, BeforeCommit beforeCommit) throws Throwable {
    Object result = call.handler().body().run(call.payload(), delivery);
    if (call.handler().inbox()) {
      beforeCommit.run();
    }
    return result instanceof CompletionStage<?> stage ? stage : Extensions.DONE;
  }

  /** Tells the extensions what became of a message. */
  public void note(Extension.Outcome.Kind kind, Metadata message) {
    if (!extensions.isEmpty()) {
      extensions.report(new Outcome(kind, group, channel, message));
    }
  }

  /** Returns the wait before a retry, which an extension may change. */
  public Duration retryDelay(Duration planned) {
    return extensions.retryDelay(planned);
  }

  /**
   * Puts a message's id, and what the extensions supply for it, into this thread's MDC until the
   * result is closed.
   */
  public LogContext logContext(Metadata message) {
    return extensions.logContext(message);
  }
}
