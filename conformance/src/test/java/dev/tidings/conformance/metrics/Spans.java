package dev.tidings.conformance.metrics;

import dev.tidings.micrometer.TidingsTracing;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** OpenTelemetry's own tracer, with the spans that have ended. */
public final class Spans {
  public final Queue<SpanData> ended = new ConcurrentLinkedQueue<>();
  final io.opentelemetry.api.trace.Tracer otel =
      SdkTracerProvider.builder().addSpanProcessor(new Ended(ended)).build().get("tests");
  final Tracer tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
  public final TidingsTracing tracing = new TidingsTracing(
      tracer,
      new OtelPropagator(ContextPropagators.create(W3CTraceContextPropagator.getInstance()), otel));

  private record Ended(Queue<SpanData> spans) implements SpanProcessor {
    @Override
    public void onStart(Context parent, ReadWriteSpan span) {}

    @Override
    public boolean isStartRequired() {
      return false;
    }

    @Override
    public void onEnd(ReadableSpan span) {
      spans.add(span.toSpanData());
    }

    @Override
    public boolean isEndRequired() {
      return true;
    }
  }
}
