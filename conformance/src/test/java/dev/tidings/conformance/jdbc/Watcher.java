package dev.tidings.conformance.jdbc;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Delivery;
import dev.tidings.conformance.stage.Stage;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Notes steps in the order in which the broker stored them. */
final class Watcher {
  final Queue<Step> steps = new ConcurrentLinkedQueue<>();
  final Queue<Delivery> deliveries = new ConcurrentLinkedQueue<>();

  static Watcher on(Stage stage) {
    Watcher watcher = new Watcher();
    stage
        .closeLater(Database.builder(stage).connect())
        .topic("jdbc.step", Step.class)
        .subscribeWithDelivery(stage.channel(), watcher::on);
    return watcher;
  }

  private void on(Step step, Delivery delivery) {
    deliveries.add(delivery);
    steps.add(step);
  }

  List<Integer> numbers(String key) {
    return steps.stream()
        .filter(step -> step.key().equals(key))
        .map(Step::number)
        .toList();
  }

  void await(Step... expected) {
    eventually(() -> assertThat(steps).containsExactly(expected));
  }
}
