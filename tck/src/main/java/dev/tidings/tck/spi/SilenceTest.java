package dev.tidings.tck.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.DurableQueue;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;

@Slow
class SilenceTest {
  @Scenario
  void connectionThatFallsSilentIsNoticedAtBothEnds(Stage stage) throws Exception {
    Client client = new Client(stage);
    DurableQueue queue = client.backlog(true, 1);
    FaultProxy proxy = stage.proxy();
    Client silent = new Client(stage, proxy.url());
    silent.receive(queue, 5).await(1);
    Flow standby = client.receive(queue, 5);

    proxy.freezeAll();

    assertThat(silent.losses.await(1)).noneMatch(BrokerException::isRefusal);
    assertThat(standby.await(1)).containsExactly("0");
  }
}
