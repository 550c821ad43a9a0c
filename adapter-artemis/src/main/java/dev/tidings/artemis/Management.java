package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import org.apache.activemq.artemis.api.config.ActiveMQDefaultConfiguration;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientRequestor;
import org.apache.activemq.artemis.api.core.management.ManagementHelper;
import org.jspecify.annotations.Nullable;

/**
 * Calls the broker's management operations. The core requestor has its replies sent to an address
 * under the management address, where a JMS temporary queue would need rights on every address.
 */
final class Management {
  private Management() {}

  static @Nullable Object call(
      JmsConnection connection, String resource, String operation, Object... arguments)
      throws BrokerException {
    try (JmsSession session = connection.session();
        ClientRequestor requestor = new ClientRequestor(
            session.core(), ActiveMQDefaultConfiguration.getDefaultManagementAddress())) {
      session.core().start();
      // Durable, so that the send waits, and a lack of rights shows as an error rather than as
      // silence.
      ClientMessage request = session.core().createMessage(true);
      ManagementHelper.putOperationInvocation(request, resource, operation, arguments);
      ClientMessage reply = requestor.request(request, 20_000);
      if (reply == null) {
        throw BrokerException.unreachable("the broker did not answer " + operation, null);
      }
      if (!ManagementHelper.hasOperationSucceeded(reply)) {
        throw BrokerException.refused(
            operation + " failed: " + ManagementHelper.getResult(reply), null);
      }
      return ManagementHelper.getResult(reply);
    } catch (BrokerException e) {
      throw e;
    } catch (Exception e) {
      throw Errors.of(e);
    }
  }
}
