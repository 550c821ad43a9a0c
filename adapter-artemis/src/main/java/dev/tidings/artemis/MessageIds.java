package dev.tidings.artemis;

import java.util.regex.Pattern;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.jspecify.annotations.Nullable;

/**
 * Message ids, as clients of every protocol see them. The core protocol only has room for a UUID,
 * whose version it overwrites, and the broker makes one up at each conversion. So any other
 * protocol's id is in a property.
 */
final class MessageIds {
  private static final SimpleString AMQP = SimpleString.of("NATIVE_MESSAGE_ID");
  private static final SimpleString OPENWIRE = SimpleString.of("__HDR_MESSAGE_ID");
  private static final Pattern AMQP_KIND =
      Pattern.compile("^ID:AMQP_(NO_PREFIX|STRING|ULONG|UUID):");

  /**
   * A longer id travels only as a CloudEvents attribute, so that the headers stay within their
   * limit.
   */
  private static final int LONGEST = 255;

  private MessageIds() {}

  static @Nullable String of(ClientMessage in) {
    if (in.getObjectProperty(OPENWIRE) instanceof SimpleString id) {
      return id.toString();
    }
    if (in.getObjectProperty(AMQP) instanceof SimpleString id) {
      return AMQP_KIND.matcher(id.toString()).replaceFirst("");
    }
    return in.getUserID() == null ? null : "ID:" + in.getUserID();
  }

  static void set(ClientMessage out, String id) {
    if (id.length() <= LONGEST) {
      out.putStringProperty(AMQP, id.startsWith("ID:AMQP_") ? "ID:AMQP_STRING:" + id : id);
    }
  }
}
