package dev.tidings.conformance.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.artemis.ArtemisAdapter;
import dev.tidings.conformance.rig.User;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Endpoint;
import dev.tidings.spi.Group;
import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Sender;
import dev.tidings.spi.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Uses the adapter through the SPI, for the moments that a bus cannot be steered into. */
final class Adapted {
  private Adapted() {}

  record Letter(Message message, Duration delay, CompletableFuture<Void> outcome)
      implements Sender.Outgoing {
    Letter(String id, String body) {
      this(
          new Message(null, "", Map.of("ce_id", id), null, Payload.of(body.getBytes(UTF_8)), null),
          Duration.ZERO,
          new CompletableFuture<>());
    }

    @Override
    public void confirmed() {
      outcome.complete(null);
    }

    @Override
    public void refused(BrokerException cause) {
      outcome.completeExceptionally(cause);
    }
  }

  static final class Taken implements Receiver.Listener {
    final List<Received> messages = new CopyOnWriteArrayList<>();
    final CompletableFuture<BrokerException> closed = new CompletableFuture<>();

    @Override
    public void onMessage(Received message) {
      messages.add(message);
    }

    @Override
    public void onClosed(BrokerException cause) {
      closed.complete(cause);
    }

    /** Returns each body with its number of deliveries, such as {@code 7x1}. */
    List<String> seen() {
      return messages.stream()
          .map(m -> new String(m.message().body().bytes(), UTF_8) + "x" + m.deliveries())
          .toList();
    }

    List<Received> at(int... positions) {
      return IntStream.of(positions).mapToObj(messages::get).toList();
    }
  }

  static Connection connect(int port, User user) throws BrokerException {
    Endpoint.Host host = new Endpoint.Host("127.0.0.1", port);
    Endpoint endpoint =
        new Endpoint("tcp", List.of(host), "", Map.of(), user.login(), user.password(), null, null);
    return new ArtemisAdapter().open(endpoint).connect(host, cause -> {});
  }

  static Group group(String channel, boolean declare) {
    return new Group(
        new Channel(channel, "", channel, false, declare, false, OptionalInt.empty()),
        "g",
        null,
        false,
        Set.of(channel + ".#"),
        Set.of());
  }

  /** Sends the numbers from 0 as bodies, and waits until they are stored. */
  static void sendNumbers(Connection connection, Target target, int count) throws Exception {
    List<Letter> letters =
        IntStream.range(0, count).mapToObj(n -> new Letter("" + n, "" + n)).toList();
    try (Sender sender = connection.sender(target, cause -> {})) {
      sender.send(letters);
      for (Letter letter : letters) {
        letter.outcome().get(1, TimeUnit.MINUTES);
      }
    }
  }
}
