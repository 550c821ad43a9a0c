package dev.tidings.tck.support;

import dev.tidings.tck.BrokerFixture;
import dev.tidings.tck.rig.FaultProxy;
import java.util.Arrays;
import java.util.function.Supplier;

/** One run of a scenario, on one fixture's broker. */
public final class Stage extends BaseStage {
  private final Supplier<BrokerFixture> starter;
  private BrokerFixture broker;

  Stage(BrokerFixture shared, Supplier<BrokerFixture> starter) {
    this.broker = shared;
    this.starter = starter;
  }

  @Override
  public String url() {
    return broker.url(broker.port());
  }

  /** Returns a URL that lists these proxies as its hosts. */
  public String urlThrough(FaultProxy... proxies) {
    return broker.url(Arrays.stream(proxies).mapToInt(FaultProxy::port).toArray());
  }

  /** Moves this stage from the shared broker to a new one, which the test may kill. */
  public BrokerFixture ownBroker() {
    broker = closeLater(starter.get());
    return broker;
  }

  /** Starts a proxy in front of the broker. */
  public FaultProxy proxy() {
    return closeLater(FaultProxy.to(broker.port(), broker::url));
  }
}
