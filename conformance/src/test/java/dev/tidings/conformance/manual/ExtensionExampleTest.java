package dev.tidings.conformance.manual;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Delivery;
import dev.tidings.DoNotRetryException;
import dev.tidings.Extension;
import dev.tidings.InvalidMessageException;
import dev.tidings.PublishOptions;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.metrics.MdcLogging;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Json;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Runs the example on the page about extensions, as it is written there. */
class ExtensionExampleTest {
  private static final String PING = "metrics.ping:1.0";

  @TempDir
  static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    Page page = Page.of(Path.of("..", "docs", "extensions.md"));
    Path source = Files.writeString(
        classes.resolve("TenantContext.java"), page.blocks("java").get(0));
    assertThat(ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
  }

  private static PublishOptions from(String tenant, String id) {
    return PublishOptions.id(id).withHeader("tenant", tenant);
  }

  @OnBothBrokers
  void whatAHandlerPublishesHasItsTenantAndCorrelationId(Stage stage) throws Exception {
    Tidings bus =
        stage.closeLater(stage.builder().extension(Service.example(classes)).connect());
    Topic<String> orders = bus.topic(stage.channel() + ".order", String.class);
    Topic<String> bills = bus.topic(stage.channel() + ".bill", String.class);
    Map<String, Delivery> billed = new ConcurrentHashMap<>();
    orders.subscribe("billing", bills::publish);
    bills.subscribeWithDelivery("ledger", billed::put);

    orders.publish("tea", from("acme", "first"));
    orders.publish("cake", from("globex", "second").withHeader("private", "not carried"));

    eventually(() -> assertThat(billed).hasSize(2));
    assertThat(billed.get("tea").headers())
        .isEqualTo(Map.of("tenant", "acme", "correlationId", "first"));
    assertThat(billed.get("cake").headers())
        .isEqualTo(Map.of("tenant", "globex", "correlationId", "second"));
    assertThatThrownBy(() -> orders.publish("soup"))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessage("The extension TenantContext refused the message: it has no tenant");
  }

  @OnBothBrokers
  void everyLogLineAboutAMessageHasThem(Stage stage, @TempDir Path contracts) throws Exception {
    // The publisher's schema allows what the service's does not.
    Path ping = Files.createDirectory(contracts.resolve("metrics.ping"));
    Files.writeString(ping.resolve("1.0.json"), "{}");
    Tidings bus = stage.closeLater(stage
        .builder("contracts.dir=" + contracts)
        .extension(Service.example(classes))
        .connect());
    try (ChildProcess service = ChildJvm.of(Service.class)
        .options("-XX:TieredStopAtLevel=1", MdcLogging.OPTION)
        .args(stage.broker().url(), stage.channel(), classes.toString())
        .start()) {
      service.awaitLine("receiving");
      Topic<String> texts = bus.topic(stage.channel() + ".text", String.class);
      texts.publish("fails once", from("acme", "failing"));
      bus.topic(stage.channel() + ".json", PING)
          .publish(Json.parse("{\"text\": 7}"), from("globex", "invalid"));

      String acme = "{correlationId=failing, messageId=failing, tenant=acme}";
      assertThat(service.awaitLine("the handler runs")).startsWith(acme);
      assertThat(service.awaitLine("failing (attempt 1)")).startsWith(acme).contains("retried");
      assertThat(service.awaitLine("failing (attempt 2)")).startsWith(acme).contains("dead letter");
      assertThat(service.awaitLine("invalid (attempt 1)"))
          .startsWith("{correlationId=invalid, messageId=invalid, tenant=globex}")
          .contains("dead letter");
    }
  }

  /** Runs in a JVM of its own, since the tests' logger keeps no context. */
  static final class Service {
    private Service() {}

    static Extension example(Path classes) throws Exception {
      ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
      return (Extension) loader.loadClass("TenantContext").getConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
      try (Tidings bus = Tidings.builder()
          .url(args[0])
          .set("retry.delays", "50ms,50ms")
          .extension(example(Path.of(args[2])))
          .connect()) {
        bus.topic(args[1] + ".json", PING).subscribe("trees", tree -> {});
        bus.topic(args[1] + ".text", String.class)
            .subscribeWithDelivery("texts", (text, message) -> {
              LoggerFactory.getLogger(Service.class).info("the handler runs");
              throw message.attempt() == 1
                  ? new IllegalStateException("not yet")
                  : new DoNotRetryException("never");
            });
        System.out.println("receiving");
        System.in.readAllBytes();
      }
    }
  }
}
