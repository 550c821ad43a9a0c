package dev.tidings.conformance.registration;

import static dev.tidings.conformance.registration.MistakesTest.assertProblems;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Order;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @TempDir
  Path folder;

  /** Publishes once with every source of settings, then with fewer. */
  static final class Layers {
    public static void main(String[] args) {
      publish(Tidings.builder().service("builder"));
      publish(Tidings.builder());
      System.clearProperty("tidings.service");
      publish(Tidings.builder());
    }

    private static void publish(Tidings.Builder builder) {
      try (Tidings bus = builder.connect()) {
        bus.topic("setting-layers", String.class).publish("hello");
      }
    }
  }

  @OnBothBrokers
  void eachSourceOverridesTheLastAndWhatKubernetesInjectsIsIgnored(Stage stage) throws IOException {
    Files.writeString(
        folder.resolve("tidings.properties"),
        "tidings.service=file\ntidings.broker.url=" + stage.broker().url());
    Inbox<String> sources = new Inbox<>();
    stage
        .bus()
        .topic("setting-layers", String.class)
        .listenWithDelivery((text, delivery) -> sources.add(delivery.source()));
    ChildJvm jvm = ChildJvm.of(Layers.class)
        .options("-Dtidings.service=property", "-XX:TieredStopAtLevel=1")
        .env("CLASSPATH", folder + File.pathSeparator + System.getProperty("java.class.path"))
        .env("TIDINGS_SERVICE", "environment")
        .env("TIDINGS_BROKER_URL", "");
    for (String service : List.of("TIDINGS", "TIDINGS_BROKER", "TIDINGS_REGISTRY")) {
      Stream.of(
              "SERVICE_HOST",
              "SERVICE_PORT",
              "SERVICE_PORT_HTTP",
              "PORT",
              "PORT_80_TCP",
              "PORT_80_TCP_ADDR")
          .forEach(suffix -> jvm.env(service + "_" + suffix, "injected"));
    }

    ChildProcess child = stage.closeLater(jvm.start());

    assertThat(child.awaitExit()).as(child.output()).isZero();
    assertThat(sources.await(3)).containsExactly("builder", "property", "environment");
  }

  @Test
  void aMistakeNamesItsSource() {
    try (ChildProcess child = ChildJvm.of(Layers.class)
        .options("-Dtidings.publish.timeout=30", "-XX:TieredStopAtLevel=1")
        .env("TIDINGS_BROKER_URL", "")
        .env("TIDINGS_BROKR_URL", "embedded:")
        .env("TIDINGS_GROUPS_MY_GROUP_CONCURRENCY", "many")
        .start()) {
      assertThat(child.awaitExit()).isOne();
      assertThat(child.output())
          .contains(
              "4 problems:",
              "- environment variable TIDINGS_BROKR_URL is unknown; did you mean 'TIDINGS_BROKER_URL'?",
              "- environment variable TIDINGS_GROUPS_MY_GROUP_CONCURRENCY: 'many' is not a number from 1 to 1000",
              "- system property tidings.publish.timeout: '30' is not a duration",
              "- tidings.broker.url is not set. Set it, or TIDINGS_BROKER_URL");
    }
  }

  @Subscriber(group = "order alerts")
  static final class Alerts {
    @Subscribe
    void on(Order order) {}
  }

  @Test
  void oneErrorListsASettingASchemeAndAGroupName() {
    assertProblems(
        () -> Tidings.builder()
            .url("ampq://127.0.0.1")
            .set("publish.timout", "5s")
            .subscribers(new Alerts())
            .connect(),
        """
        setting publish.timout is unknown; did you mean 'publish.timeout'?
        tidings.broker.url: the scheme 'ampq' is none of amqp, amqps, embedded, tcp; did you mean 'amqp'?
        Alerts: 'order alerts' is not a legal group name, which is 1 to 80 of A-Z, a-z, 0-9, '_' and '-'; did you mean 'order-alerts'?
        """);
  }

  @OnBothBrokers
  void aFileMeansTheSameHoweverItIsSaved(Stage stage) throws IOException {
    String url = stage.broker().url();
    List<String> files = List.of(
        "\uFEFFtidings.service=shop\r\ntidings.broker.url=" + url + "\r\n",
        "# Zoë's settings\n\n  tidings.service = shop \t\n\ntidings.broker.url : " + url + " ",
        "Tidings.Service=shop\rTIDINGS.BROKER.URL=" + url + "\rtidings.registry.url=\r",
        "service=shop\nbroker.url=" + url);
    Inbox<String> sources = new Inbox<>();
    stage
        .bus()
        .topic(stage.channel(), String.class)
        .listenWithDelivery((text, delivery) -> sources.add(delivery.source()));

    for (String file : files) {
      try (Tidings bus = connectWith(file.getBytes(UTF_8))) {
        bus.topic(stage.channel(), String.class).publish("hello");
      }
    }

    assertThat(sources.await(files.size())).containsOnly("shop");
  }

  @Test
  void aFileThatCannotBeUnderstoodSaysWhy() {
    assertThatThrownBy(() -> connectWith("tidings.service=shop".getBytes(StandardCharsets.UTF_16)))
        .hasMessageContaining("tidings.properties is not UTF-8 text");
    assertThatThrownBy(() -> connectWith("tidings.servce=shop".getBytes(UTF_8)))
        .hasMessageContaining(
            "tidings.servce in tidings.properties is unknown; did you mean 'tidings.service'?");
    assertThatThrownBy(
            () -> connectWith("tidings.broker.url=amqp://me:se/cret@127.0.0.1".getBytes(UTF_8)))
        .hasMessageContaining("In a password, write / ? % as %2F %3F %25")
        .hasMessageNotContaining("cret");
  }

  private Tidings connectWith(byte[] file) throws IOException {
    Files.write(folder.resolve("tidings.properties"), file);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
      thread.setContextClassLoader(loader);
      return Tidings.connect();
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
