package dev.tidings.tck.evolution;

import static dev.tidings.tck.support.BaseStage.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.Delivery;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Subscription.Counts;
import dev.tidings.Tidings;
import dev.tidings.tck.evolution.Parcels.Upcasts;
import dev.tidings.tck.evolution.Parcels.V1;
import dev.tidings.tck.evolution.Parcels.V1WithNote;
import dev.tidings.tck.evolution.Parcels.V2;
import dev.tidings.tck.evolution.Parcels.V3;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.List;

class UpcastingTest {
  @Subscriber(group = "g")
  record Latest(Inbox<String> seen) {
    @Subscribe(topic = "upcast-chain", where = "grams >= 2000")
    void on(V3 parcel, Delivery delivery) {
      seen.add(parcel.code() + " " + parcel.grams() + " from " + delivery.version());
    }
  }

  @Scenario
  void upcastersChainAndTheFilterSeesTheirResult(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<String> seen = new Inbox<>();
    bus.subscribe(new Latest(seen), new Upcasts());

    bus.topic("upcast-chain", V1.class)
        .publishAll(List.of(new V1("light", 1, null), new V1("a", 2, null)));
    bus.topic("upcast-chain", V1WithNote.class).publish(new V1WithNote("b", 3, null, "fragile"));
    bus.topic("upcast-chain", V2.class).publish(new V2("c", 4000));
    bus.topic("upcast-chain", V3.class).publish(new V3("d", 5000));

    assertThat(seen.await(4))
        .containsExactly(
            "a 2000 from 1.0", "b 3000 from 1.1", "c 4000 from 2.0", "d 5000 from 3.0");
  }

  @Subscriber(group = "g")
  record Strict(Inbox<V3> seen) {
    @Subscribe(topic = "upcast-faults")
    void on(V3 parcel) {
      seen.add(parcel);
    }
  }

  @Scenario
  void anInvalidResultOrAnExceptionHalfWayParksTheOriginal(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<V3> seen = new Inbox<>();
    bus.subscribe(new Strict(seen), new Upcasts());

    bus.topic("upcast-faults", V1.class)
        .publishAll(List.of(new V1("a", 0, null), new V1("b", -1, null)));

    List<DeadLetter> letters = Inbox.deadLetters(bus.group("g", "upcast-faults"), 2);
    assertThat(letters)
        .extracting(
            letter -> new String(letter.body(), UTF_8), DeadLetter::cause, DeadLetter::attempts)
        .containsExactly(
            tuple("{\"id\":\"a\",\"kilos\":0}", "invalid", 1),
            tuple("{\"id\":\"b\",\"kilos\":-1}", "java.lang.IllegalArgumentException", 3));
    assertThat(letters.get(0).reason())
        .contains("Upcasts.toGrams(V1)", "evolution.parcel:2.0", "$.grams");
    assertThat(seen.now()).isEmpty();
  }

  @Subscriber(group = "g")
  record EachMajor(Inbox<Object> seen) {
    @Subscribe(topic = "each-major")
    void on(V1 parcel) {
      seen.add(parcel);
    }

    @Subscribe(topic = "each-major")
    void on(V2 parcel) {
      seen.add(parcel);
    }
  }

  @Scenario
  void withAHandlerForEachMajorEachTakesItsOwn(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<Object> seen = new Inbox<>();
    Subscription subscription = bus.subscribe(new EachMajor(seen));

    bus.topic("each-major", V1.class).publish(new V1("a", 1, null));
    bus.topic("each-major", V2.class).publish(new V2("b", 2));

    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(2, 0, 0, 0, 0)));
    assertThat(seen.now()).containsExactly(new V1("a", 1, null), new V2("b", 2));
  }

  @Subscriber(group = "g")
  static final class Billing {
    @Subscribe(topic = "half-upgraded")
    void on(V1 parcel) {}
  }

  @Subscriber(group = "g")
  static final class Mail {
    @Subscribe(topic = "half-upgraded")
    void on(V2 parcel) {}
  }

  @Scenario
  void aHandlerOfAnotherClassDoesNotStandInForOneThatCannotRead(Stage stage) {
    Tidings bus = stage.bus("retry.delays=none");
    Subscription subscription = bus.subscribe(new Billing(), new Mail());

    bus.topic("half-upgraded", V2.class).publish(new V2("a", 1));

    eventually(() -> assertThat(subscription.counts().handled()).isOne());
    subscription.close();
    assertThat(subscription.counts().deadLettered()).isOne();
    assertThat(Inbox.deadLetters(bus.group("g", "half-upgraded"), 1))
        .extracting(DeadLetter::handler, DeadLetter::cause)
        .containsExactly(tuple("Billing.on(V1)", "unknown-version"));
  }

  @Subscriber(group = "g")
  static final class Behind {
    @Subscribe(topic = "left-behind")
    void on(V1 parcel) {}

    @Subscribe(topic = "left-behind")
    void on(V2 parcel) {}
  }

  @Scenario
  void aMajorThatNoHandlerReadsIsParkedOnce(Stage stage) {
    Tidings bus = stage.bus("retry.delays=none");
    Subscription subscription = bus.subscribe(new Behind());

    bus.topic("left-behind", V3.class).publish(new V3("c", 3));

    Inbox.deadLetters(bus.group("g", "left-behind"), 1);
    subscription.close();
    assertThat(subscription.counts()).isEqualTo(new Counts(0, 0, 1, 0, 1));
  }
}
