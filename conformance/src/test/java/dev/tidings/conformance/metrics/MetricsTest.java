package dev.tidings.conformance.metrics;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.PublishException;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.micrometer.TidingsMetrics;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.server.RegistryServer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
  private final MeterRegistry meters = new SimpleMeterRegistry();

  private static void subscribe(Tidings bus, Stage stage) {
    bus.topic(stage.channel() + ".#", Ping.class).where("text <> 'skip'").subscribe("g", ping -> {
      if (ping.text().equals("fail")) {
        throw new IllegalStateException("planned");
      }
    });
  }

  private Tidings bus(Stage stage, String... settings) {
    return stage.closeLater(
        stage.builder(settings).extension(new TidingsMetrics(meters)).connect());
  }

  private double count(String name, String... tags) {
    return meters.find(name).tags(tags).counters().stream()
            .mapToDouble(Counter::count)
            .sum()
        + meters.find(name).tags(tags).timers().stream().mapToLong(Timer::count).sum();
  }

  @OnBothBrokers
  void everyFateIsCounted(Stage stage) throws Exception {
    String taken = stage.channel() + "taken";
    stage.foreigner().createPointToPoint(taken);
    Tidings bus = bus(stage);
    subscribe(bus, stage);

    bus.topic(stage.channel(), Ping.class)
        .publishAll(Stream.of("ok", "ok", "skip", "fail").map(Ping::new).toList());
    assertThatThrownBy(() -> bus.topic(taken, String.class).publish("refused"))
        .isInstanceOf(PublishException.class);

    String[] fate = {"group", "g", "channel", stage.channel(), "type", "metrics.ping"};
    eventually(() -> {
      assertThat(count("tidings.published", "type", "metrics.ping", "outcome", "success"))
          .isEqualTo(4);
      assertThat(count("tidings.published", "channel", taken, "outcome", "failure"))
          .isOne();
      assertThat(count("tidings.handled", "handler", stage.channel() + ".#", "outcome", "success"))
          .isEqualTo(2);
      assertThat(count("tidings.handled", "group", "g", "outcome", "failure")).isEqualTo(3);
      assertThat(count("tidings.skipped", fate)).isOne();
      assertThat(count("tidings.retried", fate)).isEqualTo(2);
      assertThat(count("tidings.dead.lettered", fate)).isOne();
    });
    assertThat(meters.getMeters())
        .filteredOn(Timer.class::isInstance)
        .allSatisfy(
            timer -> assertThat(((Timer) timer).totalTime(TimeUnit.SECONDS)).isPositive());
    assertThat(count("tidings.deprecated")).isZero();
  }

  @Test
  void typesFromTheWireMakeABoundedNumberOfMeters() throws Exception {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ)) {
      subscribe(bus(stage), stage);
      Foreigner foreigner = stage.foreigner();

      for (int i = 0; i < 230; i++) {
        Map<String, Object> headers = foreigner.event(stage.channel(), "metrics.type" + i, "1.0");
        foreigner.send(stage.channel(), stage.channel(), Foreigner.Raw.of(headers, "{}"));
      }

      eventually(() -> assertThat(count("tidings.skipped", "group", "g")).isEqualTo(230));
      assertThat(count("tidings.skipped", "type", "other")).isEqualTo(30);
      assertThat(meters.getMeters()).hasSize(201);
    }
  }

  @Test
  void useOfADeprecatedVersionIsCounted(@TempDir Path folder) throws Exception {
    try (Stage stage = new Stage(BrokerKind.ARTEMIS)) {
      RegistryServer server = stage.closeLater(
          RegistryServer.builder().data(folder.resolve("data")).port(0).start());
      Path contract = Files.createDirectories(folder.resolve("contracts/metrics.ping"));
      try (InputStream schema =
          Ping.class.getResourceAsStream("/contracts/metrics.ping/1.0.json")) {
        Files.copy(schema, contract.resolve("1.0.json"));
      }
      RegistryClient registry = RegistryClient.at(server.url());
      registry.register(Contracts.inFolder(contract.getParent()));
      registry.deprecate(ContractId.parse("metrics.ping:1.0"), new Deprecation("old", null, null));
      Tidings bus = bus(stage, "registry.url=" + server.url());
      subscribe(bus, stage);

      eventually(() -> {
        bus.topic(stage.channel(), Ping.class).publish(new Ping("ok"));
        for (String use : List.of("publish", "handle")) {
          assertThat(
                  count("tidings.deprecated", "use", use, "type", "metrics.ping", "version", "1.0"))
              .isPositive();
        }
      });
    }
  }
}
