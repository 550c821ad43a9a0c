package dev.tidings.artemis;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.spi.BrokerException;
import java.util.Set;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQExceptionType;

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
    T run() throws ActiveMQException, BrokerException;
  }

  interface Step {
    void run() throws ActiveMQException, BrokerException;
  }

  private Errors() {}

  static BrokerException of(Throwable error) {
    String message = requireNonNullElse(error.getMessage(), error.toString());
    return error instanceof ActiveMQException artemis && REFUSALS.contains(artemis.getType())
        ? BrokerException.refused(message, error)
        : BrokerException.unreachable(message, error);
  }

  /** The client reports a closed connection and an interrupt with unchecked exceptions too. */
  static <T> T call(Call<T> call) throws BrokerException {
    try {
      return call.run();
    } catch (ActiveMQException | RuntimeException e) {
      throw of(e);
    }
  }

  static void run(Step step) throws BrokerException {
    call(() -> {
      step.run();
      return step;
    });
  }
}
