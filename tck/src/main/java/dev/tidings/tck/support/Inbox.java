package dev.tidings.tck.support;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetter;
import dev.tidings.GroupQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What a handler has been given, in order. */
public class Inbox<T> {
  private final Queue<T> items = new ConcurrentLinkedQueue<>();

  public void add(T item) {
    items.add(item);
  }

  /** Gives what has come so far. */
  public List<T> now() {
    return List.copyOf(items);
  }

  /** Waits for at least so many, and gives all that have come. */
  public List<T> await(int count) {
    eventually(() -> assertThat(items).hasSizeGreaterThanOrEqualTo(count));
    return now();
  }

  /** Waits for an item. Sent last, it shows that nothing earlier is still on its way. */
  public List<T> through(T last) {
    eventually(() -> assertThat(items).contains(last));
    return now();
  }

  /** Waits for at least so many dead letters, and gives all that there are. */
  public static List<DeadLetter> deadLetters(GroupQueue group, int count) {
    eventually(
        () -> assertThat(group.status().orElseThrow().deadLetters()).isGreaterThanOrEqualTo(count));
    List<DeadLetter> letters = new ArrayList<>();
    group.deadLetters().forEach(letters::add);
    return letters;
  }
}
