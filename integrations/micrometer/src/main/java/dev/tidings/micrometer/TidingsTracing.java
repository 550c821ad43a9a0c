package dev.tidings.micrometer;

import static java.util.Objects.requireNonNull;

import dev.tidings.Delivery;
import dev.tidings.Extension;
import dev.tidings.Receipt;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries the publisher's trace to each handler, in headers that stay with a message through the
 * outbox, retries and redrives. Add it before other extensions, so that they work inside its span.
 * It needs {@code micrometer-tracing}.
 */
public final class TidingsTracing implements Extension {
  private static final Logger LOG = LoggerFactory.getLogger(TidingsTracing.class);

  private final Tracer tracer;
  private final Propagator propagator;
  private final List<String> fields;

  /** Makes one. The propagator decides the headers, such as W3C's {@code traceparent}. */
  public TidingsTracing(Tracer tracer, Propagator propagator) {
    this.tracer = tracer;
    this.propagator = propagator;
    this.fields = List.copyOf(propagator.fields());
  }

  @Override
  public void publish(PublishCall call) {
    try {
      propagate(call.headers());
    } catch (RuntimeException e) {
      // Throwing would refuse the message.
      LOG.error("The trace could not be added to message {}", call.id(), e);
    }
  }

  private void propagate(Map<String, String> headers) {
    Span current = tracer.currentSpan();
    if (current != null) {
      // Headers that a handler passes on hold the context of the message before.
      fields.forEach(headers::remove);
      inject(current, headers);
    } else {
      // One trace then holds all groups and attempts. It goes on from any context in the headers.
      Span origin = continuing(headers).name("create").start();
      inject(origin, headers);
      origin.end();
    }
  }

  private void inject(Span span, Map<String, String> headers) {
    propagator.inject(
        span.context(),
        headers,
        (carrier, name, value) -> requireNonNull(carrier).put(name, value));
  }

  @Override
  public void onSend(OutgoingMessage message, CompletionStage<Receipt> confirmation) {
    Span span = start(
            message.headers(), Span.Kind.PRODUCER, "send", message.channel(), message.id())
        .tag("tidings.type", message.type());
    confirmation.whenComplete((receipt, error) -> end(span, error));
  }

  @Override
  public void handle(HandlerCall call, Invocation handler) throws Throwable {
    Delivery message = call.delivery();
    Span span = start(
            message.headers(), Span.Kind.CONSUMER, "process", call.channel(), message.id())
        .tag("messaging.consumer.group.name", Names.group(call.group()))
        .tag("tidings.handler", call.handler())
        .tag("tidings.attempt", message.attempt());
    try (Tracer.SpanInScope scope = tracer.withSpan(span)) {
      Ending.after(handler, error -> end(span, error));
    }
  }

  private static void end(Span span, @Nullable Throwable error) {
    if (error != null) {
      span.error(error);
    }
    span.end();
  }

  private Span start(
      Map<String, String> headers, Span.Kind kind, String operation, String channel, String id) {
    return continuing(headers)
        .kind(kind)
        .name(operation + " " + channel)
        .tag("messaging.system", "tidings")
        .tag("messaging.operation.name", operation)
        .tag("messaging.destination.name", channel)
        .tag("messaging.message.id", id)
        .start();
  }

  private Span.Builder continuing(Map<String, String> headers) {
    return propagator.extract(headers, Map::get);
  }
}
