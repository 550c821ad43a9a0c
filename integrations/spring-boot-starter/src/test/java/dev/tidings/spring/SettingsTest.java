package dev.tidings.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.tidings.Extension;
import dev.tidings.Tidings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

class SettingsTest extends Contexts {
  private static PropertySource<?> yaml(String name, String text) {
    try {
      return new YamlPropertySourceLoader()
          .load(name, new ByteArrayResource(text.getBytes(UTF_8), name))
          .get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives what the bus is told, from sources of falling precedence. */
  private static Map<String, String> read(PropertySource<?>... sources) {
    MockEnvironment environment = new MockEnvironment();
    for (PropertySource<?> source : sources) {
      environment.getPropertySources().addLast(source);
    }
    Map<String, String> given = new HashMap<>();
    Tidings.Builder builder = mock();
    when(builder.set(any(), any())).then(call -> {
      given.put(call.getArgument(0), call.getArgument(1));
      return builder;
    });
    new SpringSettings(environment).applyTo(builder);
    return given;
  }

  @Test
  void readsListsPlaceholdersAndRelaxedSpellings() {
    assertThat(read(yaml("base", """
            host: mq
            tidings:
              broker.url: amqp://${host}:${port:5672}
              retry.delays: [1s, 2s, 3s, 4s, 5s, 6s, 7s, 8s, 9s, 10s, 11s]
              registry:
              brokers: {}
              channels:
                order:
                  publishTo: main
                  consume_from:
                    - old
                    - main
              groups:
                "[Night_Shift]":
                  concurrency: 4
            """)))
        .containsOnly(
            entry("tidings.broker.url", "amqp://mq:5672"),
            entry("tidings.retry.delays", "1s,2s,3s,4s,5s,6s,7s,8s,9s,10s,11s"),
            entry("tidings.channels.order.publish-to", "main"),
            entry("tidings.channels.order.consume-from", "old,main"),
            entry("tidings.groups.Night_Shift.concurrency", "4"));
  }

  @Test
  void theFirstSourceWinsHoweverItSpellsTheKey() {
    assertThat(read(
            new MapPropertySource("arguments", Map.of("tidings.brokers.main.url", "tcp://a")),
            new SystemEnvironmentPropertySource(
                "variables",
                Map.of(
                    "TIDINGS_BROKER_URL", "tcp://b",
                    "TIDINGS_BROKER_PASSWORD", "pa${ss}",
                    "TIDINGS_BROKERS_OLD_TLS_KEYSTORE_PASSWORD", "s",
                    "TIDINGS_GROUPS_NIGHT_SHIFT_CONCURRENCY", "8",
                    "TIDINGS_SERVICE_HOST", "injected")),
            yaml("profile", "tidings: {retry.delays: [9s], registry.url: ''}"),
            yaml("base", """
                tidings:
                  broker.url: ${UNSET}
                  retry.delays: [1s, 2s]
                  registry.url: http://registry
                  groups.night-shift.concurrency: 2
                """)))
        .containsOnly(
            entry("tidings.brokers.main.url", "tcp://a"),
            entry("tidings.broker.password", "pa${ss}"),
            entry("tidings.brokers.OLD.tls.keystore-password", "s"),
            entry("tidings.groups.NIGHT_SHIFT.concurrency", "8"),
            entry("tidings.retry.delays", "9s"),
            entry("tidings.registry.url", ""));
  }

  @Test
  void refusesWhatIsUnresolvedOrAmbiguousAndKeepsPasswordsOut() {
    assertThatThrownBy(() -> read(yaml("base", """
            tidings:
              broker.url: amqp://me:s3cret@${MQ_HOST}
              retry.delays: []
            """)))
        .hasMessageContainingAll("MQ_HOST", "for no retries, write none")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void anUnknownKeyIsRefusedWithTheNearestAndItsLine() {
    with()
        .withInitializer(context -> context
            .getEnvironment()
            .getPropertySources()
            .addLast(yaml("application.yaml", "tidings:\n  groups.billing.concurency: 4")))
        .run(context -> assertThat(analysis(context))
            .contains(
                "tidings.groups.billing.concurency is unknown",
                "tidings.groups.billing.concurrency",
                "[application.yaml] - 2:30"));
  }

  @Test
  void aBrokerThatIsAwayIsExplained() {
    with()
        .withPropertyValues(
            "tidings.broker.url=amqp://127.0.0.1:1", "tidings.connect.timeout=100ms")
        .run(context ->
            assertThat(analysis(context)).contains("cannot use its broker", "127.0.0.1:1"));
  }

  @Test
  void theServiceIsTheApplicationsNameUnlessItIsSet(@TempDir Path folder) throws IOException {
    ApplicationContextRunner named = with().withPropertyValues("spring.application.name=shop");
    Files.writeString(folder.resolve("tidings.properties"), "service=filed");

    assertThat(service(named)).isEqualTo("shop");
    assertThat(service(named.withPropertyValues("tidings.service=own"))).isEqualTo("own");
    assertThat(service(named.withBean(
            TidingsCustomizer.class, () -> builder -> builder.service("customized"))))
        .isEqualTo("customized");
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      assertThat(service(named.withClassLoader(loader))).isEqualTo("filed");
    }
  }

  private static String service(ApplicationContextRunner runner) {
    AtomicReference<String> service = new AtomicReference<>();
    runner
        .withBean(Extension.class, () -> new Extension() {
          @Override
          public void start(Bus bus) {
            service.set(bus.service());
          }
        })
        .run(context -> assertThat(context).hasNotFailed());
    return service.get();
  }
}
