package dev.tidings.tck.spi;

import static dev.tidings.tck.support.BaseStage.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Source;
import dev.tidings.spi.Window;
import dev.tidings.tck.support.Inbox;
import java.time.Duration;
import java.util.List;

/** A receiver, and what its listener has been given. */
final class Flow {
  final Inbox<Received> messages = new Inbox<>();
  final Inbox<BrokerException> endings = new Inbox<>();
  final Receiver receiver;

  Flow(Connection connection, Source source, Window window) throws BrokerException {
    receiver = connection.receive(source, window, new Receiver.Listener() {
      @Override
      public void onMessage(Received message) {
        messages.add(message);
      }

      @Override
      public void onClosed(BrokerException cause) {
        endings.add(cause);
      }
    });
  }

  /** Waits for at least so many messages, and returns the texts of all. */
  List<String> await(int count) {
    return Client.texts(messages.await(count));
  }

  /** Waits for so many messages, sees that no more follow, and returns their texts. */
  List<String> awaitOnly(int count) {
    messages.await(count);
    throughout(Duration.ofMillis(400), () -> assertThat(await(0)).hasSize(count));
    return await(count);
  }

  /** Acknowledges the messages that came in these places. */
  void acknowledge(int from, int to) throws BrokerException {
    receiver.acknowledge(messages.await(to).subList(from, to));
  }
}
