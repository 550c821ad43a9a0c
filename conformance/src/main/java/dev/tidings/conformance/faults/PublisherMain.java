package dev.tidings.conformance.faults;

import dev.tidings.PublishException;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Publishes asynchronously, as fast as the board allows, on default settings. Its arguments are the
 * board and the bytes of padding.
 */
final class PublisherMain {
  private PublisherMain() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Board board = Board.open(args[0]);
    String padding = "x".repeat(Integer.parseInt(args[1]));
    Topic<Numbered> topic = Tidings.connect().topic(Numbered.TOPIC, Numbered.class);
    System.out.println(Plant.READY);
    while (true) {
      if (board.started() >= board.allowed()) {
        Thread.sleep(5);
        continue;
      }
      int number = board.take();
      var unused = topic
          .publishAsync(Numbered.of(number, padding))
          .whenComplete((receipt, error) -> board.end(number, outcome(error)));
    }
  }

  private static Board.Outcome outcome(@Nullable Throwable error) {
    if (error == null) {
      return Board.Outcome.CONFIRMED;
    }
    return ((PublishException) error).mayHaveBeenStored()
        ? Board.Outcome.MAYBE_STORED
        : Board.Outcome.NOT_STORED;
  }
}
