package dev.tidings.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tidings.integration.BusAccess;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sends one batch of rows. Keys go side by side, but a row is sent only once the one before it in
 * its key is confirmed. So no failure, crash or rival relay can let a message overtake another.
 */
final class Dispatch {
  /** How long sends are started for. What is left comes again in the next batch. */
  private static final long SENDING = MILLISECONDS.toNanos(500);

  /** How long answers are waited for, so that a stalled channel does not hold up the others. */
  private static final long WAITING = MILLISECONDS.toNanos(1000);

  private record Answer(Row row, @Nullable Throwable error) {}

  /** What has been learnt of some rows. */
  record News(List<Row> confirmed, Map<Row, String> failed) {}

  private final BusAccess bus;
  private final BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
  private final List<Answer> answered = new ArrayList<>();
  private final Set<Row> unanswered = new HashSet<>();
  private final Runnable onLateAnswer;
  private volatile boolean late;

  Dispatch(BusAccess bus, Runnable onLateAnswer) {
    this.bus = bus;
    this.onLateAnswer = onLateAnswer;
  }

  /** Sends rows, and gives whether it stopped for lack of time. */
  boolean send(List<Row> rows) throws InterruptedException {
    Queue<Row> ready = new ArrayDeque<>();
    Map<Row, Row> successors = new HashMap<>();
    Map<UUID, Row> last = new HashMap<>();
    for (Row row : rows) {
      Row before = row.key == null ? null : last.put(row.key, row);
      if (before == null) {
        ready.add(row);
      } else {
        successors.put(before, row);
      }
    }
    long began = System.nanoTime();
    do {
      // At least one goes, however long this thread was kept waiting.
      while (!ready.isEmpty()
          && (System.nanoTime() - began < SENDING
              || (unanswered.isEmpty() && answered.isEmpty()))) {
        start(ready.remove());
      }
      Answer answer = unanswered.isEmpty()
          ? null
          : answers.poll(WAITING - (System.nanoTime() - began), NANOSECONDS);
      if (answer == null) {
        break;
      }
      accept(answer);
      Row next = successors.get(answer.row());
      if (next != null && answer.error() == null) {
        ready.add(next);
      }
    } while (!ready.isEmpty() || !unanswered.isEmpty());
    late = true;
    return !ready.isEmpty() || !unanswered.isEmpty();
  }

  private void start(Row row) {
    unanswered.add(row);
    try {
      var unused = bus.send(row.message(bus.service())).whenComplete((receipt, error) -> {
        answers.add(new Answer(row, error));
        if (late) {
          onLateAnswer.run();
        }
      });
    } catch (RuntimeException e) {
      answers.add(new Answer(row, e));
    }
  }

  private void accept(Answer answer) {
    unanswered.remove(answer.row());
    answered.add(answer);
  }

  /** Gives the answers that have come since the last call. */
  News news() {
    for (Answer answer = answers.poll(); answer != null; answer = answers.poll()) {
      accept(answer);
    }
    News news = new News(new ArrayList<>(), new LinkedHashMap<>());
    for (Answer answer : answered) {
      Throwable error = answer.error();
      if (error == null) {
        news.confirmed().add(answer.row());
      } else {
        news.failed().put(answer.row(), requireNonNullElse(error.getMessage(), error.toString()));
      }
    }
    answered.clear();
    return news;
  }

  /** Gives the rows that are still on their way. */
  Set<Row> unanswered() {
    return unanswered;
  }
}
