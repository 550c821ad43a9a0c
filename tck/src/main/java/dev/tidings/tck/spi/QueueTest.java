package dev.tidings.tck.spi;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Depth;
import dev.tidings.spi.DurableQueue;
import dev.tidings.spi.DurableQueue.Kind;
import dev.tidings.spi.Group;
import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import dev.tidings.spi.Received;
import dev.tidings.spi.TemporaryQueue;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Named durable queues, delivery after a delay, and temporary queues. */
class QueueTest {
  @Scenario
  void groupsQueueCollectsFromItsChannelAndDeclaringAgainKeepsIt(Stage stage) throws Exception {
    Client client = new Client(stage);
    DurableQueue queue = client.group("g", false).queue();
    assertThat(client.connection.count(queue)).isEmpty();
    assertThat(client.connection.status(queue.group())).isEmpty();

    client.backlog(false, 3);
    client.connection.declare(queue);

    eventually(() -> assertThat(client.connection.count(queue)).contains(new Depth(3, 0, false)));
    assertThat(client.receive(queue, 10).await(3)).isEqualTo(numbers(3));
    eventually(
        () -> assertThat(client.connection.count(queue)).map(Depth::consumers).contains(1));
  }

  @Scenario
  void messageArrivesAsItWasSent(Stage stage) throws Exception {
    Client client = new Client(stage);
    Flow flow = client.receive(client.declare("g").queue(), 10);
    byte[] body = {0, -1, '\r', '\n', -128};
    Map<String, @Nullable Object> headers = Map.of("tenant", "Zoë 東京", "empty", "");

    client.sendMessages(
        client.channel,
        Duration.ZERO,
        List.of(new Message(null, stage.channel(), headers, "image/png", Payload.of(body), null)));

    Received received = flow.messages.await(1).get(0);
    assertThat(received.message().body().bytes()).isEqualTo(body);
    assertThat(received.message().headers()).isEqualTo(headers);
    assertThat(received.message().contentType()).isEqualTo("image/png");
    assertThat(received.deliveries()).isOne();
  }

  @Scenario
  void whatIsSentToAGroupsQueueReachesNoOtherGroup(Stage stage) throws Exception {
    Client client = new Client(stage);
    DurableQueue chosen = client.declare("chosen").queue();
    DurableQueue other = client.declare("other").queue();

    client.send(chosen, List.of("private"));
    client.send(client.channel, List.of("public"));

    assertThat(client.receive(chosen, 10).await(2)).containsExactly("private", "public");
    assertThat(client.receive(other, 10).await(1)).containsExactly("public");
  }

  @Scenario
  void senderNeverCreatesAGroupsQueue(Stage stage) throws Exception {
    Client client = new Client(stage);
    client.declare("neighbour");
    DurableQueue absent = client.group("absent", false).queue();

    assertThatThrownBy(() -> client.send(absent, List.of("lost?")))
        .satisfiesAnyOf(
            refusal -> assertThat(refusal).isInstanceOf(BrokerException.class),
            outcome -> assertThat(outcome).hasMessageContaining("BrokerException"));

    assertThat(client.connection.count(absent)).isEmpty();
  }

  @Scenario
  void sideQueueIsSentToCountedBrowsedAndConsumed(Stage stage) throws Exception {
    Client client = new Client(stage);
    DurableQueue side = new DurableQueue(client.declare("g"), Kind.SIDE, "side");
    assertThat(client.browse(side)).isEmpty();
    assertThat(client.connection.count(side)).isEmpty();

    client.send(side, numbers(5));
    client.send(client.channel, List.of("not for a side queue"));

    eventually(
        () -> assertThat(client.connection.count(side)).map(Depth::messages).contains(5L));
    assertThat(client.browse(side)).isEqualTo(numbers(5));
    assertThat(client.browse(side)).isEqualTo(numbers(5));
    assertThat(client.receive(side, 10).awaitOnly(5)).isEqualTo(numbers(5));
  }

  @Scenario
  void cursorRemovesOnlyWhatItIsToldTo(Stage stage) throws Exception {
    Client client = new Client(stage);
    DurableQueue dead = client.declare("g").deadLetters();
    client.send(dead, numbers(5));

    try (Cursor cursor = client.connection.browse(dead, true)) {
      cursor.next(1);
      cursor.remove(cursor.next(1));
      cursor.next(1);
    }

    assertThat(client.browse(dead)).containsExactly("0", "2", "3", "4");
  }

  @Scenario
  void deletingAGroupsQueueDeletesAllThatItHas(Stage stage) throws Exception {
    Client client = new Client(stage);
    Group group = client.backlog(false, 3).group();
    client.send(group.deadLetters(), List.of("parked"));
    client.send(group.queue(), Client.LONG, List.of("delayed"));
    client.connection.record(group, Group.STARTS, Set.of("entry"), Set.of());
    client.connection.declare(group.catchUp());

    client.connection.delete(group.queue());
    client.connection.delete(group.queue());

    assertThat(client.connection.count(group.queue())).isEmpty();
    assertThat(client.connection.count(group.deadLetters())).isEmpty();
    assertThat(client.connection.count(group.catchUp())).isEmpty();
    client.connection.declare(group.queue());
    assertThat(client.connection.status(group).orElseThrow().drained()).isTrue();
    assertThat(client.connection.record(group, Group.STARTS, Set.of(), Set.of()).orElse(Set.of()))
        .isEmpty();
  }

  @Scenario
  void delayedMessageWaitsItsTimeHoldsUpNoOtherAndCountsAsBacklog(Stage stage) throws Exception {
    Client client = new Client(stage);
    Group group = client.declare("g");
    Flow flow = client.receive(group.queue(), 10);
    client.send(group.queue(), Group.MAX_DELAY, List.of("tomorrow"));
    client.send(group.queue(), Client.LONG, List.of("later"));
    long start = System.nanoTime();

    client.send(group.queue(), Client.SHORT, List.of("soon"));

    assertThat(flow.await(1)).containsExactly("soon");
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThan(Client.SHORT.minusMillis(2));
    flow.acknowledge(0, 1);
    flow.receiver.close();
    eventually(() ->
        assertThat(client.connection.status(group).orElseThrow().backlog()).isEqualTo(2));
  }

  @Scenario
  void temporaryQueueLastsAsLongAsItsReceiver(Stage stage) throws Exception {
    Client client = new Client(stage);
    TemporaryQueue queue = new TemporaryQueue(client.channel, Set.of(stage.channel() + ".#"));
    Flow steady = client.receive(queue, 10);
    Flow leaving = client.receive(queue, 10);
    client.send(client.channel, List.of("to both"));
    assertThat(leaving.await(1)).containsExactly("to both");

    leaving.receiver.close();
    client.send(client.channel, List.of("missed"));
    Flow back = client.receive(queue, 10);
    client.send(client.channel, List.of("new"));

    assertThat(back.await(1)).containsExactly("new");
    assertThat(steady.await(3)).containsExactly("to both", "missed", "new");
  }
}
