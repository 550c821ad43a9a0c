package dev.tidings.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Delivery;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * An instance of both groups, on default settings. Its arguments are the board, and whether to
 * acknowledge before the work. It pauses and resumes as its standard input says.
 */
final class SubscriberMain {
  static final String PAUSE = "pause";
  static final String RESUME = "resume";

  private SubscriberMain() {}

  @Subscriber(group = "plain")
  record Plain(IntConsumer work) {
    @Subscribe
    void on(Numbered message, Delivery delivery) throws IOException {
      // So that every fault also meets retries on their way.
      if (message.number() % 1000 == 999 && delivery.attempt() == 1) {
        throw new IOException("planned");
      }
      work.accept(message.number());
    }
  }

  @Subscriber(group = "ordered", ordered = true)
  record Ordered(IntConsumer work) {
    @Subscribe
    void on(Numbered message) {
      work.accept(message.number());
    }
  }

  public static void main(String[] args) throws IOException {
    Board board = Board.open(args[0]);
    // A handler that passes its work on and returns has its message acknowledged first.
    Executor worker = Boolean.parseBoolean(args[1])
        ? CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run)
        : Runnable::run;
    Function<Board.Team, IntConsumer> work =
        team -> number -> worker.execute(() -> board.handled(team, number));
    Subscription subscription = Tidings.connect()
        .subscribe(
            new Plain(work.apply(Board.Team.PLAIN)), new Ordered(work.apply(Board.Team.ORDERED)));
    System.out.println(Plant.READY);
    new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
      if (line.equals(PAUSE)) {
        subscription.pause();
      } else {
        subscription.resume();
      }
    });
  }
}
