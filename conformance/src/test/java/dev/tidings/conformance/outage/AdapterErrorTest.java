package dev.tidings.conformance.outage;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.spi.Adapter;
import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Endpoint;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Adapters;
import dev.tidings.tck.support.TextInbox;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.io.TempDir;

/** An adapter throws an {@link Error}, as any code may when a class or memory is missing. */
class AdapterErrorTest {
  private static final String PREFIX = "faulty";

  /** The methods of the SPI that throw, each at its next call. */
  private static final Set<String> FAILING = ConcurrentHashMap.newKeySet();

  /** Stands before the real adapter of each scheme. */
  public static final class FaultyAdapter implements Adapter {
    @Override
    public Set<String> schemes() {
      return Set.of(PREFIX + "tcp", PREFIX + "amqp");
    }

    @Override
    public Broker open(Endpoint endpoint) throws BrokerException {
      String scheme = endpoint.scheme().substring(PREFIX.length());
      Broker real = Adapters.of(scheme)
          .open(new Endpoint(
              scheme,
              endpoint.hosts(),
              endpoint.path(),
              endpoint.parameters(),
              endpoint.username(),
              endpoint.password(),
              null,
              null));
      return faulty(Broker.class, real);
    }
  }

  private static <T> T faulty(Class<T> type, T real) {
    return type.cast(Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, args) -> call(real, method, args)));
  }

  private static Object call(Object real, Method method, Object[] args) throws Throwable {
    if (FAILING.remove(method.getName())) {
      throw new NoClassDefFoundError("com/example/Missing");
    }
    try {
      Object result = method.invoke(real, args);
      return result instanceof Connection connection
          ? faulty(Connection.class, connection)
          : result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  /** Only this bus finds the adapter, so that no other test sees its schemes. */
  private static Tidings connect(Stage stage, String url, Path folder) throws IOException {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve(Adapter.class.getName()), FaultyAdapter.class.getName());
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(
        stage.closeLater(new URLClassLoader(new URL[] {folder.toUri().toURL()}, usual)));
    try {
      return stage.bus("broker.url=" + PREFIX + url);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  @OnBothBrokers
  void groupReopensAllTheSame(Stage stage, @TempDir Path folder) throws IOException {
    FaultProxy proxy = stage.proxy();
    Tidings bus = connect(stage, proxy.url(), folder);
    TextInbox inbox = new TextInbox();
    bus.topic(stage.channel(), String.class).subscribeWithDelivery("g", inbox);
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);

    for (String method : List.of("receive", "declare", "connect")) {
      FAILING.add(method);
      proxy.cut();

      eventually(() -> assertThat(FAILING).isEmpty());
      topic.publish("after an error in " + method);
      inbox.await("after an error in " + method);
      eventually(() -> assertThat(bus.health().up()).isTrue());
    }
  }
}
