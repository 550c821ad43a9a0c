package dev.tidings.artemis;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.spi.BrokerException;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.Set;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQExceptionType;
import org.apache.activemq.artemis.api.core.ActiveMQInterruptedException;

/** Tells Artemis's refusals from its outages. */
final class Errors {
  private static final Set<ActiveMQExceptionType> REFUSALS = Set.of(
      ActiveMQExceptionType.SECURITY_EXCEPTION,
      ActiveMQExceptionType.ADDRESS_FULL,
      ActiveMQExceptionType.QUEUE_DOES_NOT_EXIST,
      ActiveMQExceptionType.MAX_CONSUMER_LIMIT_EXCEEDED,
      ActiveMQExceptionType.UNEXPECTED_ROUTING_TYPE_FOR_ADDRESS,
      ActiveMQExceptionType.INTERCEPTOR_REJECTED_PACKET);

  interface Call<T> {
    T run() throws JMSException, ActiveMQException, IOException, BrokerException;
  }

  interface Step {
    void run() throws JMSException, ActiveMQException, IOException, BrokerException;
  }

  private Errors() {}

  static BrokerException of(Throwable thrown) {
    // JMS has no exception of its own for most refusals, such as a full address.
    Throwable error =
        thrown instanceof JMSException ? requireNonNullElse(thrown.getCause(), thrown) : thrown;
    String message = requireNonNullElse(error.getMessage(), error.toString());
    return error instanceof ActiveMQException artemis && REFUSALS.contains(artemis.getType())
        ? BrokerException.refused(message, error)
        : BrokerException.unreachable(message, error);
  }

  /** Whether the broker gave this answer. */
  static boolean is(BrokerException error, ActiveMQExceptionType type) {
    return error.getCause() instanceof ActiveMQException artemis && artemis.getType() == type;
  }

  static boolean isInterrupt(BrokerException error) {
    return error.getCause() instanceof ActiveMQInterruptedException;
  }

  /** The client reports a closed connection and an interrupt with unchecked exceptions too. */
  static <T> T call(Call<T> call) throws BrokerException {
    try {
      return call.run();
    } catch (JMSException | ActiveMQException | IOException | RuntimeException e) {
      BrokerException error = of(e);
      if (isInterrupt(error)) {
        Thread.currentThread().interrupt();
      }
      throw error;
    }
  }

  static void run(Step step) throws BrokerException {
    call(() -> {
      step.run();
      return step;
    });
  }
}
