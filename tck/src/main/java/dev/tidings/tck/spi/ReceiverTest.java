package dev.tidings.tck.spi;

import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.BaseStage.throughout;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Depth;
import dev.tidings.spi.DurableQueue;
import dev.tidings.spi.Received;
import dev.tidings.spi.Window;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Background;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Windows, giving back, and the turn of an ordered group. */
class ReceiverTest {
  /** Resizes as the core does, keeping all that the listener holds. */
  private static void resize(Flow flow, int messages, List<Received> held) throws BrokerException {
    if (!flow.receiver.resize(new Window(messages, 0))) {
      flow.receiver.giveBack(held);
      assertThat(flow.receiver.resize(new Window(messages, 0))).isTrue();
    }
  }

  @Scenario
  void windowBoundsTheUnacknowledgedAndLeavesTheRestToOthers(Stage stage) throws Exception {
    Client client = new Client(stage);
    DurableQueue queue = client.backlog(false, 10);

    Flow flow = client.receive(queue, 3);

    assertThat(flow.awaitOnly(3)).containsExactly("0", "1", "2");
    flow.acknowledge(1, 2);
    assertThat(flow.awaitOnly(4)).endsWith("3");
    assertThat(new Client(stage).receive(queue, 10).awaitOnly(6))
        .isEqualTo(numbers(10).subList(4, 10));
  }

  @Scenario
  void windowGrowsFromZeroAndShrinks(Stage stage) throws Exception {
    Client client = new Client(stage);
    Flow flow = client.receive(client.backlog(false, 20), 0);
    flow.awaitOnly(0);

    resize(flow, 2, List.of());
    flow.awaitOnly(2);
    flow.acknowledge(0, 2);
    flow.awaitOnly(4);
    resize(flow, 1, flow.messages.now().subList(2, 4));
    flow.acknowledge(2, 4);
    flow.awaitOnly(5);
    resize(flow, 5, flow.messages.now().subList(4, 5));

    assertThat(flow.awaitOnly(9)).isEqualTo(numbers(9));
  }

  @Scenario
  void giveBackFreesAllButWhatIsKeptAndStopsTheFlowUntilTheNextResize(Stage stage)
      throws Exception {
    Client client = new Client(stage);
    DurableQueue queue = client.backlog(false, 5);
    Flow flow = client.receive(queue, 5);

    flow.receiver.giveBack(flow.messages.await(5).subList(1, 2));

    flow.awaitOnly(5);
    Flow other = new Client(stage).receive(queue, 10);
    assertThat(other.awaitOnly(4)).containsExactlyInAnyOrder("0", "2", "3", "4");
    other.acknowledge(0, 4);
    other.receiver.close();
    flow.acknowledge(1, 2);
    assertThat(flow.receiver.resize(new Window(5, 0))).isTrue();
    client.send(client.channel, List.of("next"));
    assertThat(flow.await(6)).endsWith("next");
    flow.receiver.close();
    assertThat(client.receive(queue, 10).awaitOnly(1)).containsExactly("next");
  }

  @Scenario
  void closingKeepsTheAcknowledgementsAndGivesBackTheRest(Stage stage) throws Exception {
    Client client = new Client(stage);
    DurableQueue queue = client.backlog(false, 5);
    Flow flow = client.receive(queue, 5);
    flow.await(5);

    flow.acknowledge(1, 3);
    flow.receiver.close();
    flow.receiver.close();

    assertThat(client.receive(queue, 5).awaitOnly(3)).containsExactlyInAnyOrder("0", "3", "4");
    assertThat(flow.endings.now()).isEmpty();
  }

  @Scenario
  void lostConnectionIsReportedAndCountsAsADelivery(Stage stage) throws Exception {
    Client client = new Client(stage);
    DurableQueue queue = client.backlog(false, 1);
    FaultProxy proxy = stage.proxy();
    Client doomed = new Client(stage, proxy.url());
    doomed.receive(queue, 1).await(1);

    proxy.close();

    assertThat(doomed.losses.await(1)).noneMatch(BrokerException::isRefusal);
    assertThat(client.receive(queue, 1).messages.await(1))
        .map(Received::deliveries)
        .containsExactly(2);
  }

  @Scenario
  void orderedGroupHasOneActiveReceiverAndTheNextStartsWithWhatThatLeft(Stage stage)
      throws Exception {
    Client client = new Client(stage);
    DurableQueue queue = client.backlog(true, 10);
    Flow active = client.receive(queue, 5);
    active.await(5);
    Flow standby = new Client(stage).receive(queue, 20);
    standby.awaitOnly(0);

    active.acknowledge(0, 2);
    active.receiver.close();

    assertThat(standby.await(8)).isEqualTo(numbers(10).subList(2, 10));
    assertThat(client.connection.count(queue)).map(Depth::ordered).contains(true);
  }

  @Scenario
  void pingSucceedsOnlyByAnAnswerFromTheBroker(Stage stage) throws Exception {
    FaultProxy proxy = stage.proxy();
    Client client = new Client(stage, proxy.url());
    Flow flow = client.receive(client.backlog(true, 1), 5);
    flow.await(1);
    patiently().until(flow.receiver::ping);

    proxy.freezeAll();
    AtomicBoolean answered = new AtomicBoolean();
    CompletableFuture<Void> ping = Background.run(() -> answered.set(flow.receiver.ping()));
    throughout(Duration.ofSeconds(1), () -> assertThat(answered).isFalse());
    proxy.close();

    patiently().until(ping::isDone);
    assertThat(answered).isFalse();
  }
}
