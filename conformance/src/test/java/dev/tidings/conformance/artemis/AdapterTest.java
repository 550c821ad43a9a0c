package dev.tidings.conformance.artemis;

import static dev.tidings.conformance.artemis.Adapted.sendNumbers;
import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.conformance.artemis.Adapted.Letter;
import dev.tidings.conformance.artemis.Adapted.Taken;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Sender;
import dev.tidings.spi.Source;
import dev.tidings.spi.TemporaryQueue;
import dev.tidings.spi.Window;
import dev.tidings.tck.rig.FaultProxy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdapterTest {
  private static final int READ_AHEAD = 1 << 20;
  private static final Window WIDE = new Window(1000, READ_AHEAD);

  private final Stage stage = new Stage(BrokerKind.ARTEMIS);
  private final Group group = Adapted.group(stage.channel(), true);
  private final Taken first = new Taken();
  private final Taken second = new Taken();
  private Connection connection;

  @BeforeEach
  void declare() throws Exception {
    connection = connect(stage.broker().port());
    connection.declare(group.queue());
  }

  @AfterEach
  void close() {
    stage.close();
  }

  private Connection connect(int port) throws BrokerException {
    return stage.closeLater(Adapted.connect(port, User.ADMIN));
  }

  private Receiver receive(Source source, Window window, Taken taken) throws BrokerException {
    return stage.closeLater(connection.receive(source, window, taken));
  }

  private long backlog(Group of) throws BrokerException {
    return connection.count(of.queue()).orElseThrow().messages();
  }

  @Test
  void withNoReadAheadNothingBeyondTheWindowLeavesTheBroker() throws Exception {
    sendNumbers(connection, group.channel(), 6);
    Receiver receiver = receive(group.queue(), new Window(0, 0), first);
    assertThat(receiver.ping()).isTrue();
    assertThat(first.seen()).isEmpty();

    assertThat(receiver.resize(new Window(2, 0))).isTrue();
    eventually(() -> assertThat(first.seen()).containsExactly("0x1", "1x1"));
    receiver.acknowledge(first.at(1));
    eventually(() -> assertThat(first.seen()).containsExactly("0x1", "1x1", "2x1"));
    assertThat(receiver.resize(new Window(1, 0))).isFalse();
    assertThat(receiver.resize(new Window(2, READ_AHEAD))).isFalse();

    receive(group.queue(), WIDE, second);
    eventually(() -> assertThat(second.seen()).containsExactly("3x1", "4x1", "5x1"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4096, READ_AHEAD})
  void listenerGetsEverythingInOrderAndNeverHoldsMoreThanTheWindow(int readAhead) throws Exception {
    sendNumbers(connection, group.channel(), 300);
    Receiver receiver = receive(group.queue(), new Window(7, readAhead), first);

    for (int done = 0; done < 300; done += 5) {
      int expected = Math.min(300, done + 7);
      eventually(() -> assertThat(first.messages).hasSize(expected));
      receiver.acknowledge(first.at(done + 4, done, done + 1, done + 3, done + 2));
    }

    assertThat(first.seen())
        .isEqualTo(IntStream.range(0, 300).mapToObj(n -> n + "x1").toList());
    eventually(() -> assertThat(backlog(group)).isZero());
  }

  @Test
  void givingBackReturnsTheRestUncountedAndKeptOnesCountTowardsTheWindow() throws Exception {
    sendNumbers(connection, group.channel(), 6);
    Receiver receiver = receive(group.queue(), new Window(4, READ_AHEAD), first);
    eventually(() -> assertThat(first.messages).hasSize(4));

    receiver.giveBack(first.at(0, 2));
    assertThat(receiver.resize(new Window(3, 0))).isTrue();
    eventually(() -> assertThat(first.seen()).hasSize(5).endsWith("1x1"));
    receive(group.queue(), WIDE, second);
    eventually(() -> assertThat(second.seen()).containsExactly("3x1", "4x1", "5x1"));

    receiver.giveBack(first.at(0, 2));
    eventually(() -> assertThat(second.seen()).containsExactly("3x1", "4x1", "5x1", "1x1"));
    receiver.acknowledge(List.of(first.messages.get(2).spooled()));
    receiver.acknowledge(first.at(0));
    eventually(() -> assertThat(backlog(group)).isEqualTo(4));
  }

  @Test
  void keptMessagesComeBackWhenTheConnectionDrops() throws Exception {
    sendNumbers(connection, group.channel(), 2);
    FaultProxy proxy = stage.proxy();
    Receiver receiver = connect(proxy.port()).receive(group.queue(), WIDE, first);
    eventually(() -> assertThat(first.messages).hasSize(2));
    receiver.giveBack(first.at(1));
    receive(group.queue(), WIDE, second);

    proxy.cut();

    eventually(() -> assertThat(second.seen()).containsExactly("0x1", "1x2"));
  }

  @Test
  void closingReturnsOnlyTheKeptMessagesThatHaveNotFinished() throws Exception {
    sendNumbers(connection, group.channel(), 4);
    Receiver receiver = receive(group.queue(), WIDE, first);
    eventually(() -> assertThat(first.messages).hasSize(4));
    receiver.giveBack(first.at(0, 1, 2, 3));
    receiver.acknowledge(first.at(0, 1, 3));
    receive(group.queue(), WIDE, second).ping();

    receiver.close();

    eventually(() -> assertThat(backlog(group)).isOne());
    eventually(() -> assertThat(second.seen()).containsExactly("2x2"));
  }

  @Test
  void temporaryQueueOutlivesItsConsumers() throws Exception {
    Receiver receiver = receive(new TemporaryQueue(group.channel(), Set.of()), WIDE, first);
    assertThat(receiver.resize(new Window(1, 0))).isTrue();
    receiver.giveBack(List.of());
    sendNumbers(connection, group.channel(), 2);

    assertThat(receiver.resize(WIDE)).isTrue();

    eventually(() -> assertThat(first.seen()).containsExactly("0x1", "1x1"));
  }

  @Test
  void sendToADeletedQueueIsNotConfirmed() throws Exception {
    Sender sender = stage.closeLater(connection.sender(group.deadLetters(), cause -> {}));
    connection.delete(group.deadLetters());
    Letter letter = new Letter("1", "lost");

    assertThatThrownBy(() -> sender.send(List.of(letter))).hasMessageContaining("has been deleted");
    assertThat(letter.outcome()).isNotDone();
  }

  @Test
  void interruptEndsABlockedSendAndItsMessageIsNeverSent() throws Exception {
    Group full = Adapted.group("full-block-" + stage.channel(), true);
    connection.declare(full.queue());
    Sender sender = connection.sender(full.queue(), cause -> {});
    List<Letter> written = new CopyOnWriteArrayList<>();
    CompletableFuture<BrokerException> ended = new CompletableFuture<>();
    Thread thread = new Thread(() -> {
      try {
        for (int n = 0; n < 1000; n++) {
          Letter letter = new Letter("" + n, "x".repeat(50_000));
          sender.send(List.of(letter));
          written.add(letter);
          letter.outcome().join();
        }
      } catch (BrokerException e) {
        ended.complete(e);
      }
    });
    thread.start();
    // The first credit is always granted, and the address is full before it is spent.
    eventually(() -> {
      assertThat(written).hasSizeGreaterThan(6);
      assertThat(thread.getStackTrace()).anyMatch(frame -> frame.toString().contains("Semaphore"));
    });

    thread.interrupt();

    assertThat(ended.get(1, TimeUnit.MINUTES).isRefusal()).isFalse();
    sender.close();
    assertThat(backlog(full)).isEqualTo(written.size());
  }

  @Test
  void recordKeepsAnyTextUntilItsGroupIsDeleted() throws Exception {
    Set<String> texts = Set.of("a b", "*.#?::é");
    assertThat(connection.record(group, Group.STARTS, texts, Set.of())).contains(texts);
    assertThat(connection.record(group, Group.STARTS, Set.of("a b"), Set.of("*.#?::é", "absent")))
        .contains(Set.of("a b"));

    connection.delete(group.queue());

    assertThat(connection.record(group, Group.STARTS, Set.of(), Set.of())).contains(Set.of());
  }

  @Test
  void whereDeclaringIsOffARecordNeedsItsAddress() throws Exception {
    Group strict = Adapted.group(stage.channel(), false);
    assertThatThrownBy(() -> connection.record(strict, Group.STARTS, Set.of("a"), Set.of()))
        .hasMessageContaining("lacks the address tidings." + stage.channel() + ".g.starts");

    connection.record(group, Group.STARTS, Set.of("b"), Set.of("b"));

    assertThat(connection.record(strict, Group.STARTS, Set.of("a"), Set.of()))
        .contains(Set.of("a"));
  }
}
