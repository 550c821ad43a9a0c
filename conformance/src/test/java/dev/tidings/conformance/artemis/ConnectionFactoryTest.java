package dev.tidings.conformance.artemis;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.BrokerUnavailableException;
import dev.tidings.SetupException;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Certificates;
import dev.tidings.conformance.rig.Listener;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.FaultProxy;
import java.time.Duration;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.naming.Context;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jndi.ActiveMQInitialContextFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ConnectionFactoryTest {
  private final Stage stage = new Stage(BrokerKind.ARTEMIS);
  private final String address = "tcp://127.0.0.1:" + stage.broker().port();

  @AfterEach
  void close() {
    stage.close();
  }

  private ActiveMQConnectionFactory factory(String url) {
    return stage.closeLater(
        new ActiveMQConnectionFactory(url, User.APP.login(), User.APP.password()));
  }

  private Tidings connect(Object factory, String... settings) {
    return stage.closeLater(
        stage.builder(settings).url("").connectionFactory(factory).connect());
  }

  private void assertWorks(Tidings bus) {
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    List<String> handled = new CopyOnWriteArrayList<>();
    topic.subscribe("g", handled::add);
    topic.publish("hello");
    eventually(() -> assertThat(handled).containsExactly("hello"));
  }

  @Test
  void factoryGivesTheHostsTheLoginAndTls() {
    FaultProxy dead = stage.proxy();
    dead.refuse();
    assertWorks(connect(factory("(tcp://127.0.0.1:" + dead.port() + ",tcp://127.0.0.1:"
        + stage.broker().port(Listener.TLS) + ")?sslEnabled=true&trustStorePath="
        + Certificates.get().trustStore() + "&trustStorePassword=" + Certificates.PASSWORD)));
  }

  @Test
  // The context is in memory and holds only this factory. JNDI takes nothing but a Hashtable.
  @SuppressWarnings({"BanJNDI", "JdkObsolete"})
  void factoryFromJndiTakesItsLoginFromTheSettings() throws Exception {
    Context jndi = new ActiveMQInitialContextFactory()
        .getInitialContext(new Hashtable<>(Map.of("connectionFactory.jms", address)));

    assertThatThrownBy(() -> connect(jndi.lookup("jms")))
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContaining("AMQ229031");
    assertWorks(connect(
        jndi.lookup("jms"),
        "broker.username=" + User.APP.login(),
        "broker.password=" + User.APP.password()));
  }

  @Test
  void settingsThatCouldLoseMessagesAreNotUsedAndNotChanged() throws Exception {
    FaultProxy proxy = stage.proxy();
    ActiveMQConnectionFactory careless = factory("tcp://127.0.0.1:" + proxy.port()
        + "?preAcknowledge=true&blockOnDurableSend=false&reconnectAttempts=-1&clientID=one");
    String before = careless.toURI().toString();
    Topic<String> topic = connect(careless).topic(stage.channel(), String.class);
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    topic.subscribe("g", text -> {
      started.complete(null);
      release.join();
    });
    stage.closeLater(() -> release.complete(null));

    topic.publish("being handled");
    started.join();
    assertThat(stage.foreigner().count("tidings." + stage.channel() + ".g")).isOne();

    proxy.freezeAll();
    CompletableFuture<?> unconfirmed = topic.publishAsync("never reaches the broker");
    Stage.patiently().during(Duration.ofMillis(500)).until(() -> !unconfirmed.isDone());
    proxy.thaw();
    unconfirmed.join();

    assertThat(careless.toURI()).hasToString(before);
    // A factory that has been used refuses this.
    careless.setClientID("two");
  }

  @Test
  void urlWinsOverAFactory() {
    assertWorks(
        stage.closeLater(stage.builder().connectionFactory("not even looked at").connect()));
  }

  @Test
  void factoryThatCannotBeUsedIsRefusedByName() {
    ActiveMQConnectionFactory intercepted = factory(address);
    intercepted.getServerLocator().addOutgoingInterceptor((packet, connection) -> false);

    Map.of(
            new com.rabbitmq.client.ConnectionFactory(),
            "com.rabbitmq.client.ConnectionFactory is not Artemis's",
            intercepted,
            "its interceptors (" + ConnectionFactoryTest.class.getName(),
            factory("(" + address + "?sslEnabled=true," + address + "?sslEnabled=false)"),
            "its connectors differ")
        .forEach((factory, reason) -> assertThatThrownBy(() -> connect(factory))
            .isInstanceOf(SetupException.class)
            .hasMessageContainingAll("connection factory", reason));
  }
}
