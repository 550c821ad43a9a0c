package dev.tidings.tck.evolution;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetter;
import dev.tidings.GroupQueue;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.tck.evolution.Parcels.Carrier;
import dev.tidings.tck.evolution.Parcels.V1;
import dev.tidings.tck.evolution.Parcels.V1WithNote;
import dev.tidings.tck.evolution.Parcels.V2;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

class RollingDeployTest {
  /** A producer whose contract has gained a version that no consumer has a file for. */
  private static Topic<JsonNode> producerAhead(Stage stage) {
    String schema = """
        {"properties": {"id": {}, "kilos": {}, "carrier": {"enum": ["POST", "COURIER", "DRONE"]}, "insured": {}}}
        """;
    return stage
        .closeLater(stage
            .builder()
            .contracts(Contracts.of(Map.of("evolution.parcel/1.2.json", schema)))
            .connect())
        .topic(stage.channel(), "evolution.parcel:1.2");
  }

  @Scenario
  void withinAMajorEitherSideMayGoFirst(Stage stage) {
    Tidings bus = stage.bus();
    Topic<V1> old = bus.topic(stage.channel(), V1.class);
    Topic<V1WithNote> young = bus.topic(stage.channel(), V1WithNote.class);
    Inbox<V1> oldReader = new Inbox<>();
    Inbox<V1WithNote> youngReader = new Inbox<>();
    old.subscribe("old", oldReader::add);
    young.subscribe("young", youngReader::add);

    old.publish(new V1("a", 1, Carrier.POST));
    young.publish(new V1WithNote("b", 2, null, "fragile"));
    producerAhead(stage).publish(Json.parse("{\"id\":\"c\",\"kilos\":3,\"insured\":true}"));

    assertThat(oldReader.await(3))
        .containsExactly(new V1("a", 1, Carrier.POST), new V1("b", 2, null), new V1("c", 3, null));
    assertThat(youngReader.await(3))
        .containsExactly(
            new V1WithNote("a", 1, Carrier.POST, null),
            new V1WithNote("b", 2, null, "fragile"),
            new V1WithNote("c", 3, null, null));
  }

  @Scenario
  void anEnumValueThatTheReaderLacksIsKeptAndNeverBoundAsNull(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<V1> handled = new Inbox<>();
    bus.topic(stage.channel(), V1.class).subscribe("g", handled::add);

    producerAhead(stage).publish(Json.parse("{\"id\":\"a\",\"kilos\":1,\"carrier\":\"DRONE\"}"));

    DeadLetter letter = Inbox.deadLetters(bus.group("g", stage.channel()), 1).get(0);
    assertThat(letter.cause()).isEqualTo("unknown-version");
    assertThat(letter.attempts()).isEqualTo(3);
    assertThat(letter.reason())
        .contains("version 1.2", "evolution.parcel:1.0", "$.carrier", "rule: enum");
    assertThat(handled.now()).isEmpty();
  }

  @Scenario
  void aNewMajorWaitsForAnInstanceThatReadsIt(Stage stage) {
    Tidings bus = stage.bus();
    GroupQueue group = bus.group("g", stage.channel());
    Inbox<V1> misread = new Inbox<>();
    List<Subscription> old = Stream.of(stage.bus(), stage.bus())
        .map(instance -> instance.topic(stage.channel(), V1.class).subscribe("g", misread::add))
        .toList();
    Topic<V2> topic = bus.topic(stage.channel(), V2.class);
    List<V2> parcels = IntStream.range(0, 100).mapToObj(n -> new V2("p" + n, 1)).toList();
    Inbox<V2> handled = new Inbox<>();

    topic.publishAll(parcels);
    topic.subscribe("g", handled::add);

    eventually(
        () -> assertThat(handled.now().size() + group.status().orElseThrow().deadLetters())
            .isEqualTo(100));
    old.forEach(Subscription::close);
    assertThat(misread.now()).isEmpty();
    assertThat(old.stream().mapToLong(each -> each.counts().failed()).sum()).isBetween(1L, 300L);
    group.deadLetters().withCause("unknown-version").redrive();
    assertThat(handled.await(100)).containsExactlyInAnyOrderElementsOf(parcels);
  }
}
