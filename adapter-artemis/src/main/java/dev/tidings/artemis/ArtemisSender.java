package dev.tidings.artemis;

import static java.util.Objects.requireNonNull;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Message;
import dev.tidings.spi.Sender;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.SendAcknowledgementHandler;
import org.apache.activemq.artemis.core.client.impl.ClientSessionInternal;
import org.apache.activemq.artemis.core.client.impl.SendAcknowledgementHandlerWrapper;

/** Sends on a session of its own, so that a full address blocks no other. */
final class ArtemisSender implements Sender {
  /** In bytes. Text and headers take two for a character. */
  private static final int AMPLE_CREDIT = 4 * SMALL_BYTES;

  private final ClientSession session;
  private final ClientProducer producer;
  private final Topology.Address address;
  private final Topology topology;
  private final Consumer<BrokerException> broken;

  ArtemisSender(
      ClientSession session,
      Topology.Address address,
      Topology topology,
      Consumer<BrokerException> broken)
      throws BrokerException {
    this.session = session;
    this.address = address;
    this.topology = topology;
    this.broken = broken;
    try {
      this.producer = Errors.call(() -> session.createProducer(address.name()));
    } catch (BrokerException e) {
      close();
      throw e;
    }
  }

  @Override
  public void send(List<? extends Outgoing> batch) throws BrokerException {
    if (address.queue() == null) {
      for (Outgoing outgoing : batch) {
        write(outgoing.message(), error -> report(outgoing, error));
      }
      return;
    }
    List<Optional<BrokerException>> outcomes =
        store(batch.stream().map(Outgoing::message).toList());
    for (int i = 0; i < batch.size(); i++) {
      report(batch.get(i), outcomes.get(i));
    }
  }

  @Override
  public boolean trySend(Outgoing outgoing) throws BrokerException {
    // The client only queues a write, once it has the broker's credit for it.
    if (address.queue() != null
        || ((ClientSessionInternal) session)
                .getCredits(producer.getAddress(), true)
                .getBalance()
            < AMPLE_CREDIT) {
      return false;
    }
    send(List.of(outgoing));
    return true;
  }

  /**
   * Sends to one queue and waits for each outcome. The broker confirms a send to a missing queue
   * too, so the queue is looked up before and after.
   */
  List<Optional<BrokerException>> store(List<Message> messages) throws BrokerException {
    requireQueue();
    List<CompletableFuture<Optional<BrokerException>>> outcomes = new ArrayList<>();
    for (Message message : messages) {
      CompletableFuture<Optional<BrokerException>> outcome = new CompletableFuture<>();
      outcomes.add(outcome);
      write(message, outcome::complete);
    }
    List<Optional<BrokerException>> answers = new ArrayList<>();
    for (var outcome : outcomes) {
      answers.add(await(outcome));
    }
    requireQueue();
    return answers;
  }

  private <T> T await(CompletableFuture<T> outcome) throws BrokerException {
    try {
      while (!session.isClosed()) {
        try {
          return outcome.get(100, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          // Look at the session again.
        }
      }
    } catch (InterruptedException | ExecutionException e) {
      throw Errors.of(e);
    }
    throw BrokerException.unreachable("the connection was lost", null);
  }

  private void requireQueue() throws BrokerException {
    if (!topology.queue(requireNonNull(address.queue())).isExists()) {
      throw BrokerException.unreachable("the queue " + address.queue() + " has been deleted", null);
    }
  }

  private void write(Message message, Consumer<Optional<BrokerException>> outcome)
      throws BrokerException {
    SendAcknowledgementHandler handler = new SendAcknowledgementHandler() {
      @Override
      public void sendAcknowledged(org.apache.activemq.artemis.api.core.Message sent) {
        outcome.accept(Optional.empty());
      }

      @Override
      public void sendFailed(org.apache.activemq.artemis.api.core.Message sent, Exception error) {
        outcome.accept(Optional.of(Errors.of(error)));
      }
    };
    // Unless it is wrapped already, the client passes each confirmation to another thread.
    Errors.run(() -> producer.send(
        Messages.outgoing(message, address),
        new SendAcknowledgementHandlerWrapper(handler, Runnable::run)));
  }

  private void report(Outgoing outgoing, Optional<BrokerException> error) {
    if (error.isEmpty()) {
      outgoing.confirmed();
    } else if (error.get().isRefusal()) {
      outgoing.refused(error.get());
    } else {
      broken.accept(error.get());
    }
  }

  @Override
  public void close() {
    ArtemisWire.close(session);
  }
}
