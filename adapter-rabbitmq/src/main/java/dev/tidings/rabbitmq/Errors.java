package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells RabbitMQ's refusals from its outages. */
final class Errors {
  private static final Set<Integer> REFUSALS = Set.of(
      AMQP.ACCESS_REFUSED,
      AMQP.NOT_FOUND,
      AMQP.RESOURCE_LOCKED,
      AMQP.PRECONDITION_FAILED,
      AMQP.NOT_ALLOWED);

  interface Step {
    void run() throws BrokerException;
  }

  private record Reply(int code, String text) {}

  private Errors() {}

  static BrokerException of(Throwable error) {
    if (error instanceof AuthenticationFailureException) {
      return BrokerException.refused("the user name or password is wrong", error);
    }
    return reply(error)
        .map(reply -> REFUSALS.contains(reply.code())
            ? BrokerException.refused(reply.text(), error)
            : BrokerException.unreachable(reply.text(), error))
        .orElseGet(() -> BrokerException.network(error));
  }

  /** Whether the broker answered with this reply code. */
  static boolean is(int code, @Nullable Throwable error) {
    return reply(error).filter(reply -> reply.code() == code).isPresent();
  }

  private static Optional<Reply> reply(@Nullable Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof ShutdownSignalException signal) {
        if (signal.getReason() instanceof AMQP.Channel.Close close) {
          return Optional.of(new Reply(close.getReplyCode(), close.getReplyText()));
        }
        if (signal.getReason() instanceof AMQP.Connection.Close close) {
          return Optional.of(new Reply(close.getReplyCode(), close.getReplyText()));
        }
      }
    }
    return Optional.empty();
  }
}
