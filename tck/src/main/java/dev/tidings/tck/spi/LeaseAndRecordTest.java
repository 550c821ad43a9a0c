package dev.tidings.tck.spi;

import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.DurableQueue;
import dev.tidings.spi.Group;
import dev.tidings.spi.Lease;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Background;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The small things that a broker keeps for a group, beside its messages. */
class LeaseAndRecordTest {
  private static Lease awaitLease(Client client, DurableQueue queue) {
    return patiently()
        .until(() -> client.connection.lease(queue), Optional::isPresent)
        .orElseThrow();
  }

  @Scenario
  void oneConnectionAtATimeHoldsALeaseUntilItIsDeleted(Stage stage) throws Exception {
    Client first = new Client(stage);
    Client second = new Client(stage);
    DurableQueue queue = first.declare("g").catchUp();
    assertThat(first.connection.lease(queue)).as("before it is declared").isEmpty();
    first.connection.declare(queue);

    Lease held = first.connection.lease(queue).orElseThrow();
    assertThat(second.connection.lease(queue)).isEmpty();
    held.close();
    held.close();
    try (Lease next = awaitLease(second, queue)) {
      assertThat(first.connection.lease(queue)).isEmpty();
      next.delete();
    }

    assertThat(first.connection.lease(queue)).isEmpty();
    assertThat(first.connection.count(queue)).isEmpty();
  }

  @Scenario
  void leaseEndsWithItsConnection(Stage stage) throws Exception {
    FaultProxy proxy = stage.proxy();
    Client doomed = new Client(stage, proxy.url());
    Client heir = new Client(stage);
    DurableQueue queue = heir.declare("g").catchUp();
    heir.connection.declare(queue);
    assertThat(doomed.connection.lease(queue)).isPresent();
    assertThat(heir.connection.lease(queue)).isEmpty();

    proxy.close();

    awaitLease(heir, queue).close();
  }

  private static Set<String> starts(Client client, Group group, Set<String> add, Set<String> remove)
      throws BrokerException {
    return client.connection.record(group, Group.STARTS, add, remove).orElseThrow();
  }

  @Scenario
  void recordIsASetOfOneGroupThatOutlivesTheConnection(Stage stage) throws Exception {
    Client writer = new Client(stage);
    Group group = writer.declare("g");
    Group other = writer.declare("other");
    String odd = "é 東京 #.*:?/";

    assertThat(starts(writer, group, Set.of("a", "b", odd), Set.of())).containsOnly("a", "b", odd);
    assertThat(starts(writer, group, Set.of("a", "c"), Set.of("b", "absent")))
        .containsOnly("a", "c", odd);
    writer.connection.close();

    Client reader = new Client(stage);
    assertThat(starts(reader, group, Set.of(), Set.of())).containsOnly("a", "c", odd);
    assertThat(reader.connection.record(other, Group.STARTS, Set.of(), Set.of()).orElse(Set.of()))
        .isEmpty();
    assertThat(starts(reader, group, Set.of(), Set.of("a", "c", odd))).isEmpty();
  }

  @Scenario
  void recordKeepsWhatTwoConnectionsAddAtOnce(Stage stage) throws Exception {
    Client even = new Client(stage);
    Client odd = new Client(stage);
    Group group = even.declare("g");

    CompletableFuture<Void> adding = Background.run(() -> {
      for (int n = 1; n < 10; n += 2) {
        starts(odd, group, Set.of(Integer.toString(n)), Set.of());
      }
    });
    for (int n = 0; n < 10; n += 2) {
      starts(even, group, Set.of(Integer.toString(n)), Set.of());
    }
    adding.join();

    assertThat(starts(even, group, Set.of(), Set.of())).hasSameElementsAs(numbers(10));
  }

  @Scenario
  void removedPatternLeavesTheRecordOrIsNoLongerRouted(Stage stage) throws Exception {
    Client client = new Client(stage);
    Group group = client.declare("g");
    client
        .connection
        .record(group, Group.PATTERNS, Set.of(), Set.of())
        .ifPresent(patterns -> assertThat(patterns).isEqualTo(group.patterns()));

    Optional<Set<String>> left =
        client.connection.record(group, Group.PATTERNS, Set.of(), group.patterns());

    if (left.isPresent()) {
      assertThat(left.get()).isEmpty();
    } else {
      client.send(client.channel, List.of("unwanted"));
      client.send(group.queue(), List.of("last"));
      assertThat(client.receive(group.queue(), 10).await(1)).containsExactly("last");
    }
  }
}
