package dev.tidings.tck.support;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Delivery;
import dev.tidings.Topic;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A handler that keeps the texts that it is given. */
public class TextInbox implements Topic.DeliveryHandler<String> {
  private final List<String> texts = new ArrayList<>();
  private final List<Delivery> deliveries = new ArrayList<>();

  /** Gives "0", "1" and so on. */
  public static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  @Override
  public synchronized void handle(String text, Delivery delivery) {
    texts.add(text);
    deliveries.add(delivery);
  }

  public synchronized List<String> texts() {
    return List.copyOf(texts);
  }

  public synchronized List<Delivery> deliveries() {
    return List.copyOf(deliveries);
  }

  public void await(String... wanted) {
    await(List.of(wanted));
  }

  /** Waits until each of these has come at least once. */
  public void await(List<String> wanted) {
    eventually(() -> {
      Set<String> missing = new HashSet<>(wanted);
      texts().forEach(missing::remove);
      assertThat(missing).as("texts that have not come").isEmpty();
    });
  }
}
