package dev.tidings.conformance.security;

import static dev.tidings.tck.support.TextInbox.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.BrokerUnavailableException;
import dev.tidings.SetupException;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.Certificates;
import dev.tidings.conformance.rig.Listener;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.Ports;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.TextInbox;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

class SecurityTest {

  private static Tidings.Builder secure(Stage stage, Listener listener, Path trustStore) {
    return stage
        .builder()
        .url(stage.broker().url(listener, User.APP))
        .set("broker.tls.truststore", trustStore.toString())
        .set("broker.tls.truststore-password", Certificates.PASSWORD);
  }

  private static Tidings.Builder mutual(Stage stage, Path keyStore) {
    return secure(stage, Listener.MUTUAL_TLS, Certificates.get().trustStore())
        .set("broker.tls.keystore", keyStore.toString())
        .set("broker.tls.keystore-password", Certificates.PASSWORD);
  }

  private static void assertWorks(Stage stage, Tidings.Builder builder) {
    try (Tidings bus = builder.connect()) {
      Topic<String> topic = bus.topic(stage.channel(), String.class);
      TextInbox inbox = new TextInbox();
      topic.subscribeWithDelivery("g", inbox);
      topic.publishAll(numbers(100));
      inbox.await(numbers(100));
    }
  }

  /** A refusal is named as one, rather than waited out as an outage. */
  private static void assertRefused(Tidings.Builder builder, String reason) {
    assertThatThrownBy(builder.set("connect.timeout", "20s")::connect)
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContaining("refused the connection")
        .message()
        .containsPattern(reason);
  }

  @OnBothBrokers
  void tlsVerifiesTheChainAndTheHostName(Stage stage) {
    Certificates certificates = Certificates.get();

    assertWorks(stage, secure(stage, Listener.TLS, certificates.trustStore()));
    assertRefused(
        secure(stage, Listener.TLS, certificates.strangerTrustStore()), "TLS failed.*path");
    assertRefused(
        stage.builder().url(stage.broker().url(Listener.TLS, User.APP)), "TLS failed.*path");
    assertRefused(
        secure(stage, Listener.WRONG_HOST_TLS, certificates.trustStore()), "TLS failed.*127.0.0.1");
  }

  @OnBothBrokers
  void mutualTlsNeedsACertificateThatTheBrokerTrusts(Stage stage) {
    Certificates certificates = Certificates.get();

    assertWorks(stage, mutual(stage, certificates.clientKeyStore()));
    assertRefused(mutual(stage, certificates.strangerKeyStore()), "TLS failed");
    assertRefused(secure(stage, Listener.MUTUAL_TLS, certificates.trustStore()), "TLS failed");
  }

  @OnBothBrokers
  void storeThatCannotBeReadStopsTheStart(Stage stage) {
    Path store = Certificates.get().trustStore();

    assertThatThrownBy(secure(stage, Listener.TLS, store)
            .set("broker.tls.truststore-password", "wrong")::connect)
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll(store.toString(), "password");
    assertThatThrownBy(secure(stage, Listener.TLS, store.resolveSibling("absent.p12"))::connect)
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("absent.p12");
  }

  @OnBothBrokers
  void credentialsGoInTheUrlOrBesideIt(Stage stage) {
    TestBroker broker = stage.broker();

    assertWorks(stage, stage.builder().url(broker.url(User.APP)));
    assertWorks(
        stage,
        stage
            .builder(
                "broker.username=" + User.APP.login(), "broker.password=" + User.APP.password())
            .url(broker.url(Listener.PLAIN, null)));
    assertRefused(stage.builder("broker.password=wrong"), "(?i)password|validate user");
    assertRefused(
        stage.builder().url(broker.url(Listener.PLAIN, null)), "(?i)password|validate user");
  }

  /** Tries the settings on each line of its input, and prints all that a service could. */
  static final class Talkative {
    public static void main(String[] args) {
      new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
        Tidings.Builder builder = Tidings.builder().set("connect.timeout", "20s");
        Stream.of(line.split(" "))
            .map(setting -> setting.split("=", 2))
            .forEach(setting -> builder.set(setting[0], setting[1]));
        try (Tidings bus = builder.connect()) {
          Topic<String> topic = bus.topic(args[0], String.class);
          Subscription subscription = topic.subscribe("g", text -> {});
          System.out.println(List.of(builder, bus, topic, subscription, topic.publish("x")));
          System.out.println("outcome: " + bus.health());
        } catch (TidingsException e) {
          System.out.print("outcome: ");
          e.printStackTrace(System.out);
        }
      });
    }
  }

  @OnBothBrokers
  void noPasswordShowsInALogAnExceptionOrAnObject(Stage stage) {
    TestBroker broker = stage.broker();
    String url = "broker.url=" + broker.url();
    String stores = " broker.tls.truststore=" + Certificates.get().trustStore()
        + " broker.tls.truststore-password=" + Certificates.PASSWORD
        + " broker.tls.keystore=" + Certificates.get().clientKeyStore()
        + " broker.tls.keystore-password=";
    List<String> attempts = List.of(
        url,
        url + " broker.password=wrong-s3cret",
        url + " broker.pasword=misspelt-s3cret",
        url + "?pasword=misspelt-s3cret",
        url.replace("admin-s3cret", "un/escaped-s3cret"),
        url.replace("admin-s3cret", "s3cret%"),
        url.replaceFirst("=\\w+:", "=unknown:"),
        "broker.url=" + broker.urlThrough(Ports.free()) + " connect.timeout=300ms",
        "broker.url=" + broker.url(Listener.MUTUAL_TLS, User.ADMIN) + stores
            + Certificates.PASSWORD,
        "broker.url=" + broker.url(Listener.MUTUAL_TLS, User.ADMIN) + stores + "wrong-s3cret",
        "broker.url=" + broker.url(Listener.WRONG_HOST_TLS, User.ADMIN) + stores
            + Certificates.PASSWORD);
    ChildProcess service = Service.start(
        stage,
        Talkative.class,
        "-Dorg.slf4j.simpleLogger.defaultLogLevel=debug",
        "-Dorg.slf4j.simpleLogger.log.org.apache.activemq=debug");

    attempts.forEach(service::send);
    service.closeInput();

    assertThat(service.awaitExit()).isZero();
    assertThat(service.lines())
        .filteredOn(line -> line.contains("outcome: "))
        .hasSameSizeAs(attempts);
    assertThat(service.lines())
        .filteredOn(line -> line.contains("outcome: Health"))
        .hasSize(2);
    assertThat(service.lines()).filteredOn(line -> line.contains("s3cret")).isEmpty();
  }
}
