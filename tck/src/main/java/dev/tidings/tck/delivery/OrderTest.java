package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.GroupQueue;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Ledger;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

/** Order by key in an ordered group. */
class OrderTest {
  private static final int ALL = Ledger.steps().size();

  private final Ledger ledger = new Ledger();

  /** The tests take turns on one channel, so each deletes its group. */
  private static GroupQueue group(Stage stage) {
    GroupQueue queue = stage.bus().group("g", Ledger.CHANNEL);
    queue.createOrdered(Ledger.CHANNEL);
    stage.closeLater(() -> patiently().ignoreExceptions().untilAsserted(() -> queue.delete(true)));
    return queue;
  }

  private static void publish(Stage stage, List<Step> steps) {
    stage.bus().topic(Ledger.CHANNEL, Step.class).publishAll(steps);
  }

  @Scenario
  void keyWaitsForItsRetryWhileTheOthersKeepMoving(Stage stage) {
    group(stage);
    Step stumbling = new Step("k3", 10);
    CountDownLatch othersDone = new CountDownLatch(1);
    List<Integer> attempts = new CopyOnWriteArrayList<>();
    for (int instance = 0; instance < 2; instance++) {
      stage.bus().subscribe(ledger.instance((step, delivery) -> {
        if (step.equals(stumbling)) {
          attempts.add(delivery.attempt());
          if (delivery.attempt() == 1) {
            throw new IOException("once");
          }
          othersDone.await();
        }
      }));
    }

    publish(stage, Ledger.steps());

    eventually(() -> assertThat(ledger.size()).isEqualTo(ALL - 40));
    assertThat(ledger.of("k3")).isEqualTo(Ledger.STEPS.subList(0, 10));
    othersDone.countDown();
    ledger.awaitAllInOrder();
    assertThat(ledger.size()).isEqualTo(ALL);
    assertThat(attempts).containsExactly(1, 2);
  }

  @Scenario
  void keyGoesOnOnceItsMessageIsADeadLetter(Stage stage) {
    GroupQueue queue = group(stage);
    stage.bus().subscribe(ledger.instance((step, delivery) -> {
      if (step.number() == 1) {
        throw new IOException("always");
      }
    }));

    publish(stage, List.of(new Step("k", 0), new Step("k", 1), new Step("k", 2)));

    eventually(() -> assertThat(ledger.of("k")).containsExactly(0, 2));
    assertThat(Letters.of(queue.deadLetters())).map(DeadLetter::attempts).containsExactly(3);
  }

  @Scenario
  void rollingRestartKeepsOrderAndRepeatsNothing(Stage stage) {
    GroupQueue queue = group(stage);
    publish(stage, Ledger.steps());
    Topic.DeliveryHandler<Step> work = (step, delivery) -> Thread.sleep(10);
    Tidings active = stage.bus();
    active.subscribe(ledger.instance(work));

    for (int restart = 0; restart < 10; restart++) {
      int goal = Math.min(ALL, ledger.size() + 20);
      patiently().until(() -> ledger.size() >= goal);
      Tidings successor = stage.bus();
      successor.subscribe(ledger.instance(work));
      active.close();
      active = successor;
    }

    ledger.awaitAllInOrder();
    assertThat(ledger.size()).isEqualTo(ALL);
    assertThat(queue.deadLetters().count()).isZero();
  }

  @Scenario
  void handOverDuringARetryKeepsTheKeysTurn(Stage stage) {
    group(stage);
    Subscription first = stage
        .bus("retry.delays=20m")
        .subscribe(ledger.instance((step, delivery) -> {
          if (step.equals(new Step("k3", 10))) {
            throw new IOException("only on this instance");
          }
        }));
    publish(stage, Ledger.steps());
    eventually(() -> assertThat(ledger.size()).isEqualTo(ALL - 40));
    stage.bus().subscribe(ledger.instance((step, delivery) -> {}));

    first.close();

    ledger.awaitAllInOrder();
    assertThat(ledger.size()).isEqualTo(ALL);
  }

  @Scenario
  void messageThatKillsEachConnectionIsParkedAloneAndOrderHolds(Stage stage) {
    GroupQueue queue = group(stage);
    List<Step> steps = new ArrayList<>(Ledger.steps());
    Step poison = new Step("k3", 99);
    steps.add(110, poison);
    publish(stage, steps);

    for (int life = 1; queue.deadLetters().count() == 0; life++) {
      assertThat(life).as("lives of the service").isLessThan(20);
      try (FaultProxy proxy = stage.proxy();
          Tidings bus = stage.bus("broker.url=" + proxy.url())) {
        CountDownLatch dead = new CountDownLatch(1);
        Subscription subscription = bus.subscribe(ledger.instance((step, delivery) -> {
          if (step.equals(poison)) {
            // Time for what was sent before to reach the broker, as it would from a dying process.
            Thread.sleep(50);
            proxy.close();
            dead.countDown();
          }
          if (dead.getCount() == 0) {
            throw new IOException("the process is dead");
          }
        }));
        patiently().until(() -> dead.getCount() == 0 || subscription.counts().deadLettered() > 0);
      }
    }
    stage.bus().subscribe(ledger.instance((step, delivery) -> {}));

    ledger.awaitAllInOrder();
    assertThat(Letters.of(queue.deadLetters()))
        .extracting(Letters::text, DeadLetter::cause)
        .containsExactly(tuple("{\"key\":\"k3\",\"number\":99}", "delivery-limit"));
  }

  @Scenario
  void manyStandbysTakeOverFromLostConnectionsInOrder(Stage stage) {
    GroupQueue queue = group(stage);
    publish(stage, Ledger.steps());
    AtomicReference<FaultProxy> active = new AtomicReference<>();
    for (int instance = 0; instance < 8; instance++) {
      FaultProxy proxy = stage.proxy();
      stage.bus("broker.url=" + proxy.url()).subscribe(ledger.instance((step, delivery) -> {
        active.set(proxy);
        Thread.sleep(ledger.size() < 100 ? 20 : 0);
      }));
    }

    for (int loss = 0; loss < 3; loss++) {
      int goal = Math.min(ALL, ledger.size() + 20);
      patiently().until(() -> ledger.size() >= goal);
      requireNonNull(active.get()).cut();
    }

    ledger.awaitAllInOrder();
    assertThat(queue.deadLetters().count()).isZero();
  }
}
