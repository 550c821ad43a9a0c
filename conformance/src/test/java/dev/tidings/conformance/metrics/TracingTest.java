package dev.tidings.conformance.metrics;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Publish;
import dev.tidings.PublishOptions;
import dev.tidings.Publisher;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.jdbc.Database;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.Transactions;
import dev.tidings.micrometer.TidingsTracing;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.micrometer.tracing.propagation.Propagator;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

class TracingTest {
  private final Spans spans = new Spans();
  private final Tracer tracer = spans.tracer;
  private final TidingsTracing tracing = spans.tracing;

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
    eventually(() -> assertThat(spans.ended)
        .extracting(span -> span.getKind() + " " + span.getName() + " "
            + (span.getStatus().getStatusCode() == StatusCode.ERROR ? "failed" : "ok"))
        .containsExactlyInAnyOrder(
            "PRODUCER create traced ok",
            "CLIENT send traced ok",
            "CONSUMER process traced failed",
            "CONSUMER process traced ok"));
    SpanData creation = spans.ended.remove();
    assertThat(creation.getParentSpanId()).isEqualTo(parent);
    assertThat(spans.ended).allSatisfy(span -> {
      assertThat(span.getParentSpanId()).isEqualTo(creation.getSpanId());
      assertThat(span.getLinks())
          .map(link -> link.getSpanContext().getSpanId())
          .containsExactly(creation.getSpanId());
      assertThat(attribute(span, "messaging.system"))
          .isEqualTo(stage.kind() == BrokerKind.ARTEMIS ? "activemq" : "rabbitmq");
      assertThat(span.getName())
          .isEqualTo(attribute(span, "messaging.operation.type") + " "
              + attribute(span, "messaging.destination.name"));
    });
    assertThat(spans.ended)
        .map(span -> attribute(span, "error.type"))
        .containsExactlyInAnyOrder(null, null, "java.lang.IllegalStateException");
    assertThat(seen)
        .hasSize(2)
        .allSatisfy(line ->
            assertThat(line).startsWith(trace + " 00-" + trace + "-" + creation.getSpanId()));
  }

  @OnBothBrokers
  void aBrokenTracerDoesNotRefuseAPublish(Stage stage) {
    Tracer broken = new OtelTracer(spans.otel, new OtelCurrentTraceContext(), event -> {}) {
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

  @OnBothBrokers
  void aForeignCloudEventsTraceGoesOn(Stage stage) throws Exception {
    Tidings bus = stage.closeLater(stage.builder().extension(tracing).connect());
    Queue<String> seen = new ConcurrentLinkedQueue<>();
    bus.topic(stage.channel(), String.class).subscribe("g", text -> seen.add(currentTrace()));
    String trace = "0af7651916cd43dd8448eb211c80319c";
    String parent = "00-" + trace + "-b7ad6b7169203331-01";
    Foreigner producer = stage.foreigner();

    producer.send(
        stage.channel(),
        "",
        Foreigner.Raw.of(Map.of("ce_type", "t", "ce_traceparent", parent), "{}"));
    producer.send(
        stage.channel(),
        "",
        Foreigner.Raw.of(
            Map.of(),
            "{\"specversion\": \"1.0\", \"type\": \"t\", \"traceparent\": \"" + parent + "\"}"));

    eventually(() -> assertThat(seen).containsExactly(trace, trace));
  }

  private static String attribute(SpanData span, String name) {
    return span.getAttributes().get(AttributeKey.stringKey(name));
  }
}
