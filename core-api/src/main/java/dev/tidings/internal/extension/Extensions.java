package dev.tidings.internal.extension;

import dev.tidings.Extension;
import dev.tidings.Health;
import dev.tidings.Metadata;
import dev.tidings.Receipt;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The extensions of one bus. One that only watches cannot fail a message: what it throws is logged.
 */
public final class Extensions {
  private static final Logger LOG = LoggerFactory.getLogger(Extensions.class);

  private final List<Extension> all;
  private final Deque<Extension> started = new ArrayDeque<>();

  /** Takes them in the order in which they were added. */
  public Extensions(List<Extension> all) {
    this.all = List.copyOf(all);
  }

  /** Gives the first of a kind. */
  public <T extends Extension> Optional<T> find(Class<T> kind) {
    return all.stream().filter(kind::isInstance).map(kind::cast).findFirst();
  }

  /** Starts each. */
  public synchronized void start(Extension.Bus bus) {
    for (Extension extension : all) {
      extension.start(bus);
      started.push(extension);
    }
  }

  /** Stops those that started, the last first. */
  public synchronized void stop() {
    while (!started.isEmpty()) {
      guarded(started.pop(), Extension::stop);
    }
  }

  /** Gives a publisher's headers with those that extensions add. */
  public Map<String, String> headers(Map<String, String> given) {
    if (all.isEmpty()) {
      return given;
    }
    Map<String, String> headers = new HashMap<>(given);
    tell(extension -> extension.addHeaders(headers));
    return headers;
  }

  /** Tells of a message on its way. */
  public void sending(Extension.Outbound message, CompletableFuture<Receipt> outcome) {
    if (!all.isEmpty()) {
      CompletionStage<Receipt> view = outcome.minimalCompletionStage();
      tell(extension -> extension.sending(message, view));
    }
  }

  /** Runs a handler inside every extension. */
  public void handle(Extension.HandlerCall call, Extension.Invocation handler) throws Throwable {
    handle(0, call, handler);
  }

  private void handle(int index, Extension.HandlerCall call, Extension.Invocation handler)
      throws Throwable {
    if (index == all.size()) {
      handler.proceed();
    } else {
      all.get(index).handle(call, () -> handle(index + 1, call, handler));
    }
  }

  /** Tells of a message's fate. */
  public void noted(Extension.Fate fate, @Nullable String group, String channel, Metadata message) {
    tell(extension -> extension.noted(fate, group, channel, message));
  }

  /** Gives the wait before a retry. */
  public Duration retryDelay(Duration planned) {
    Duration delay = planned;
    for (Extension extension : all) {
      delay = extension.retryDelay(delay);
    }
    return delay;
  }

  /** Gives what they report. */
  public List<Health.Part> health() {
    return all.stream().flatMap(extension -> extension.health().stream()).toList();
  }

  private void tell(Consumer<Extension> news) {
    all.forEach(extension -> guarded(extension, news));
  }

  private static void guarded(Extension extension, Consumer<Extension> call) {
    try {
      call.accept(extension);
    } catch (RuntimeException e) {
      LOG.error("The extension {} failed", extension.getClass().getName(), e);
    }
  }
}
