package dev.tidings.conformance.outage;

import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.stage.Stage;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A broker of each kind that the tests of one class take turns to break. */
final class OwnBrokers implements AfterAllCallback {
  private final Options options;
  private final Map<BrokerKind, TestBroker> brokers = new EnumMap<>(BrokerKind.class);

  OwnBrokers(Options options) {
    this.options = options;
  }

  /** Gives the stage's kind of broker, running even if an earlier test failed half-way. */
  synchronized TestBroker of(Stage stage) {
    TestBroker broker = brokers.computeIfAbsent(stage.kind(), kind -> kind.start(options));
    if (!broker.isRunning()) {
      broker.start();
    }
    return broker;
  }

  @Override
  public synchronized void afterAll(ExtensionContext context) {
    brokers.values().forEach(TestBroker::close);
  }
}
