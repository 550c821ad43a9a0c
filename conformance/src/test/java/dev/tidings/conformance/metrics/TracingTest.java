package dev.tidings.conformance.metrics;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Publish;
import dev.tidings.PublishOptions;
import dev.tidings.Publisher;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.jdbc.Database;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.Transactions;
import dev.tidings.micrometer.TidingsTracing;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.micrometer.tracing.propagation.Propagator;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

class TracingTest {
  private final Ended ended = new Ended(new ConcurrentLinkedQueue<>());
  private final io.opentelemetry.api.trace.Tracer otel =
      SdkTracerProvider.builder().addSpanProcessor(ended).build().get("tests");
  private final Tracer tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
  private final TidingsTracing tracing = new TidingsTracing(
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

  @Publisher(outbox = true)
  interface Pings {
    @Publish(topic = "traced")
    void send(Ping ping);
  }

  private String currentTrace() {
    return tracer.currentSpan().context().traceId();
  }

  @OnBothBrokers
  void aTracePassesThroughTheOutboxAndRetries(Stage stage) throws Exception {
    Transactions transactions = Database.on(stage).transactions();
    Tidings bus = stage.closeLater(stage
        .builder("channels.traced.address=" + stage.channel())
        .extension(tracing)
        .extension(new JdbcOutbox(transactions))
        .connect());
    Queue<String> seen = new ConcurrentLinkedQueue<>();
    bus.topic("traced", Ping.class).subscribeWithDelivery("g", (ping, delivery) -> {
      seen.add(currentTrace() + " " + delivery.headers().get("traceparent"));
      if (delivery.attempt() == 1) {
        throw new IllegalStateException("not yet");
      }
    });

    Span request = tracer.nextSpan().start();
    try (Tracer.SpanInScope scope = tracer.withSpan(request)) {
      transactions.run(connection -> bus.publisher(Pings.class).send(new Ping("hello")));
    }

    String trace = request.context().traceId();
    String parent = request.context().spanId();
    eventually(() -> assertThat(ended.spans())
        .extracting(span -> span.getKind() + " " + span.getName() + " "
            + (span.getStatus().getStatusCode() == StatusCode.ERROR ? "failed" : "ok"))
        .containsExactlyInAnyOrder(
            "PRODUCER send traced ok",
            "CONSUMER process traced failed",
            "CONSUMER process traced ok"));
    assertThat(ended.spans()).extracting(SpanData::getParentSpanId).containsOnly(parent);
    assertThat(seen)
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).startsWith(trace + " 00-" + trace + "-" + parent));
  }

  @OnBothBrokers
  void aBrokenTracerDoesNotRefuseAPublish(Stage stage) {
    Tracer broken = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {}) {
      @Override
      public Span currentSpan() {
        throw new IllegalStateException("broken");
      }
    };
    Tidings bus = stage.closeLater(
        stage.builder().extension(new TidingsTracing(broken, Propagator.NOOP)).connect());

    assertThat(bus.topic(stage.channel(), String.class)
            .publish("hi", PublishOptions.id("7"))
            .id())
        .isEqualTo("7");
  }

  @OnBothBrokers
  void withNoCurrentSpanAMessageStartsATraceOrContinuesItsHeaders(Stage stage) {
    Tidings bus = stage.closeLater(stage.builder().extension(tracing).connect());
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Queue<String> seen = new ConcurrentLinkedQueue<>();
    for (String group : List.of("a", "b")) {
      topic.subscribe(group, text -> seen.add(text + " " + currentTrace()));
    }
    String given = "0af7651916cd43dd8448eb211c80319c";

    topic.publish("new");
    topic.publish(
        "given", PublishOptions.header("traceparent", "00-" + given + "-b7ad6b7169203331-01"));
    topic.publish("broken", PublishOptions.header("traceparent", "nonsense"));

    eventually(() -> assertThat(seen).hasSize(6));
    assertThat(Set.copyOf(seen)).hasSize(3).contains("given " + given);
    assertThat(seen).filteredOn(line -> line.endsWith(given)).hasSize(2);
  }
}
