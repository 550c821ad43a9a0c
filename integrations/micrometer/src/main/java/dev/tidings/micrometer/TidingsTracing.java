package dev.tidings.micrometer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.Delivery;
import dev.tidings.Extension;
import dev.tidings.Metadata;
import dev.tidings.Receipt;
import io.micrometer.tracing.Link;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries the publisher's trace to each handler, in headers that stay with a message through the
 * outbox, retries and redrives. Add it before other extensions, so that they work inside its span.
 * Its spans follow OpenTelemetry's messaging conventions. It needs {@code micrometer-tracing}.
 */
public final class TidingsTracing implements Extension {
  private static final Logger LOG = LoggerFactory.getLogger(TidingsTracing.class);

  private static final Pattern TRACEPARENT =
      Pattern.compile("00-([0-9a-f]{32})-([0-9a-f]{16})-([0-9a-f]{2})");

  private final Tracer tracer;
  private final Propagator propagator;
  private final List<String> fields;
  private volatile UnaryOperator<String> systems = channel -> "tidings";

  /** Makes one. The propagator decides the headers, such as W3C's {@code traceparent}. */
  public TidingsTracing(Tracer tracer, Propagator propagator) {
    this.tracer = tracer;
    this.propagator = propagator;
    this.fields = List.copyOf(propagator.fields());
  }

  @Override
  public void start(Bus bus) {
    systems = bus::messagingSystem;
  }

  @Override
  public void publish(PublishCall call) {
    try {
      create(call);
    } catch (RuntimeException e) {
      // Throwing would refuse the message.
      LOG.error("The trace could not be added to message {}", call.id(), e);
    }
  }

  /**
   * The message carries this span's context, since the send may come much later, from an outbox.
   */
  private void create(PublishCall call) {
    Map<String, String> headers = call.headers();
    Span current = tracer.currentSpan();
    Span.Builder builder = current != null
        ? tracer.spanBuilder().setParent(current.context())
        : propagator.extract(headers, Map::get);
    Span span =
        describe(builder, Span.Kind.PRODUCER, "create", call.channel(), call).start();
    if (current != null) {
      // Headers that a handler passes on hold the context of the message before.
      fields.forEach(headers::remove);
    }
    propagator.inject(
        span.context(),
        headers,
        (carrier, name, value) -> requireNonNull(carrier).put(name, value));
    span.end();
  }

  @Override
  public void onSend(OutgoingMessage message, CompletionStage<Receipt> confirmation) {
    Span span = describe(continuing(message), Span.Kind.CLIENT, "send", message.channel(), message)
        .start();
    confirmation.whenComplete((receipt, error) -> end(span, error));
  }

  @Override
  public void handle(HandlerCall call, Invocation handler) throws Throwable {
    Delivery message = call.delivery();
    Span span = describe(
            continuing(message), Span.Kind.CONSUMER, "process", call.channel(), message)
        .start()
        .tag("messaging.consumer.group.name", Names.group(call.group()))
        .tag("tidings.handler", call.handler())
        .tag("tidings.attempt", message.attempt());
    try (Tracer.SpanInScope scope = tracer.withSpan(span)) {
      Ending.after(handler, error -> end(span, error));
    }
  }

  private static void end(Span span, @Nullable Throwable error) {
    if (error != null) {
      Throwable cause = error instanceof CompletionException
          ? requireNonNullElse(error.getCause(), error)
          : error;
      span.tag("error.type", cause.getClass().getName()).error(cause);
    }
    span.end();
  }

  private Span.Builder describe(
      Span.Builder span, Span.Kind kind, String operation, String channel, Metadata message) {
    return span.kind(kind)
        .name(operation + " " + channel)
        .tag("messaging.system", systems.apply(channel))
        .tag("messaging.operation.name", operation)
        .tag("messaging.operation.type", operation)
        .tag("messaging.destination.name", channel)
        .tag("messaging.message.id", message.id())
        .tag("tidings.type", requireNonNullElse(message.type(), "none"));
  }

  /** Begins a span that is a child of the message's creation, and has a link to it. */
  private Span.Builder continuing(Metadata message) {
    Span.Builder span = propagator.extract(message.headers(), Map::get);
    // Micrometer only gives an extracted context as the parent of a span, so the link needs W3C's
    // header.
    Matcher parent = TRACEPARENT.matcher(message.headers().getOrDefault("traceparent", ""));
    return parent.matches()
        ? span.addLink(new Link(tracer
            .traceContextBuilder()
            .traceId(parent.group(1))
            .spanId(parent.group(2))
            .sampled(Integer.parseInt(parent.group(3), 16) % 2 == 1)
            .build()))
        : span;
  }
}
