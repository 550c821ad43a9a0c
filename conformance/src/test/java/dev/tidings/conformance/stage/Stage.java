package dev.tidings.conformance.stage;

import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.BaseStage;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One test's broker, and everything that the test opens, which is closed in reverse when it ends.
 */
public final class Stage extends BaseStage {
  private static final Map<BrokerKind, TestBroker> SHARED = new ConcurrentHashMap<>();

  private final BrokerKind kind;
  private TestBroker own;

  /** Makes a stage on the broker of this kind that the tests share. */
  public Stage(BrokerKind kind) {
    this.kind = kind;
  }

  public BrokerKind kind() {
    return kind;
  }

  @Override
  public String url() {
    return broker().url();
  }

  /**
   * Gives the test's broker. The shared one has users and TLS, and must never be stopped or
   * blocked.
   */
  public TestBroker broker() {
    return own != null
        ? own
        : SHARED.computeIfAbsent(
            kind, k -> k.start(Options.defaults().withUsers().withTls()));
  }

  /** Moves this stage to a new broker that the test may break. */
  public TestBroker ownBroker(Options options) {
    own = closeLater(kind.start(options));
    return own;
  }

  /** Starts a proxy in front of the broker. */
  public FaultProxy proxy() {
    return closeLater(broker().proxy());
  }

  /** Connects the broker's own client, which knows nothing of Tidings. */
  public Foreigner foreigner() {
    return closeLater(Foreigner.to(broker()));
  }
}
