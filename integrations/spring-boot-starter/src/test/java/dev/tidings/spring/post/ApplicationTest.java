package dev.tidings.spring.post;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.Tidings;
import dev.tidings.embedded.EmbeddedBroker;
import dev.tidings.spring.post.Post.Billed;
import dev.tidings.spring.post.Post.Bills;
import dev.tidings.spring.post.Post.Sent;
import dev.tidings.testkit.Published;
import dev.tidings.testkit.TestBus;
import dev.tidings.testkit.TidingsTest;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.actuate.endpoint.IndicatedHealthDescriptor;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.cfg.PackageVersion;
import tools.jackson.databind.json.JsonMapper;

/** A whole application, with all of Boot's auto-configuration that the class path brings. */
class ApplicationTest {
  @Nested
  @TidingsTest
  @SpringBootTest({
    "spring.jackson.property-naming-strategy=UPPER_CAMEL_CASE",
    "spring.jackson.serialization.indent-output=true"
  })
  class Running {
    @Autowired
    ApplicationContext context;

    @Test
    void theApplicationsMapperDoesNotChangeTheWireFormat(TestBus bus) {
      bus.send(new Sent("a", 500));

      assertThat(context.getBean(JsonMapper.class).writeValueAsString(new Billed("a", 5)))
          .contains("\"Price\" : 5");
      assertThat(bus.published())
          .extracting(Published::body)
          .containsExactly("{\"id\":\"a\",\"price\":5}");
    }

    @Test
    void metricsGoToTheApplicationsRegistry(TestBus bus) {
      bus.send(new Sent("a", 500));
      bus.awaitIdle();

      assertThat(context.getBean(MeterRegistry.class).getMeters())
          .anyMatch(meter -> meter.getId().getName().startsWith("tidings.")
              && "billing".equals(meter.getId().getTag("group")));
    }

    @Test
    void bootConfiguresNoBrokerOfItsOwn() {
      assertThat(context.getBeanDefinitionNames())
          .noneMatch(name -> name.matches("(?i).*(rabbit|amqp|jms|artemis).*"));
    }

    @Test
    void theAuditLogIsQuiet() {
      assertThat(LoggerFactory.getLogger("org.apache.activemq.audit.message").isInfoEnabled())
          .isFalse();
      assertThat(LoggerFactory.getLogger("org.apache.activemq").isInfoEnabled()).isTrue();
    }
  }

  /** If this fails, the parent's BOMs have won, and these tests no longer run on Boot's. */
  @Test
  void theseTestsRunOnBootsVersions() {
    assertThat(SpringBootVersion.getVersion()).startsWith("4.2.");
    assertThat(PackageVersion.VERSION.toString()).startsWith("3.1.");
    assertThat(Test.class.getPackage().getImplementationVersion()).startsWith("6.");
  }

  @Test
  void healthAndReadinessFollowTheBroker(@TempDir Path data) throws IOException {
    try (EmbeddedBroker broker = EmbeddedBroker.start(data, 0);
        ConfigurableApplicationContext context = SpringApplication.run(
            Post.class,
            "--tidings.broker.url=" + broker.url(),
            "--spring.jmx.enabled=true",
            "--management.endpoint.health.group.readiness.include=readinessState,tidings")) {
      HealthEndpoint health = context.getBean(HealthEndpoint.class);
      assertThat(health.healthForPath("readiness").getStatus()).isEqualTo(Status.UP);
      assertThat(((IndicatedHealthDescriptor) health.healthForPath("tidings")).getDetails())
          .extractingByKey("subscriptions")
          .asString()
          .contains("group billing on parcel is UP");

      context.stop();
      assertThat(health.healthForPath("tidings").getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
      context.start();
      assertThat(health.healthForPath("tidings").getStatus()).isEqualTo(Status.UP);

      broker.close();
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> health.healthForPath("readiness").getStatus(), Status.DOWN::equals);
      assertThat(health.healthForPath("liveness").getStatus()).isEqualTo(Status.UP);
    }
  }

  @Test
  void runsWithLazyInitialization() throws Exception {
    try (ConfigurableApplicationContext context = SpringApplication.run(
        Post.class, "--tidings.broker.url=embedded:", "--spring.main.lazy-initialization=true")) {
      Tidings bus = context.getBean(Tidings.class);
      CompletableFuture<Billed> bill = new CompletableFuture<>();
      bus.topic("parcel.billed", Billed.class).listen(bill::complete);
      bus.topic("parcel.sent", Sent.class).publish(new Sent("a", 500));

      assertThat(bill.get(30, TimeUnit.SECONDS)).isEqualTo(new Billed("a", 5));
      assertThatThrownBy(() -> context.getBean(Bills.class).issue(new Billed(null, 1)))
          .hasMessageContaining("$.id");
    }
  }
}
