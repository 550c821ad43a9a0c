package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import org.apache.activemq.artemis.api.config.ActiveMQDefaultConfiguration;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientRequestor;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.management.ManagementHelper;
import org.apache.activemq.artemis.api.core.management.ResourceNames;

/** Calls the broker's management operations, which only history needs. */
final class Management {
  private Management() {}

  static void call(ArtemisWire wire, String operation, Object... arguments) throws BrokerException {
    ClientSession session = wire.session();
    try (ClientRequestor requestor =
        new ClientRequestor(session, ActiveMQDefaultConfiguration.getDefaultManagementAddress())) {
      session.start();
      // Durable, so that the send waits, and a lack of rights shows as an error rather than as
      // silence.
      ClientMessage request = session.createMessage(true);
      ManagementHelper.putOperationInvocation(request, ResourceNames.BROKER, operation, arguments);
      ClientMessage reply = requestor.request(request, 20_000);
      if (reply == null) {
        throw BrokerException.unreachable("the broker did not answer " + operation, null);
      }
      if (!ManagementHelper.hasOperationSucceeded(reply)) {
        throw BrokerException.refused(
            operation + " failed: " + ManagementHelper.getResult(reply), null);
      }
    } catch (BrokerException e) {
      throw e;
    } catch (Exception e) {
      throw Errors.of(e);
    } finally {
      ArtemisWire.close(session);
    }
  }
}
