package dev.tidings.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.activemq.artemis.api.core.Message.BYTES_TYPE;
import static org.apache.activemq.artemis.api.core.Message.HDR_SCHEDULED_DELIVERY_TIME;
import static org.apache.activemq.artemis.api.core.Message.TEXT_TYPE;

import dev.tidings.spi.Message;
import dev.tidings.spi.Received;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.activemq.artemis.api.core.ActiveMQBuffer;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.core.client.impl.ClientMessageImpl;
import org.apache.activemq.artemis.core.message.impl.CoreMessage;
import org.jspecify.annotations.Nullable;

/** Converts between Artemis's messages, laid out as JMS clients expect, and the SPI's. */
final class Messages {
  private static final String CONTENT_TYPE = "contentType";
  private static final String AMQP_CONTENT_TYPE = "JMS_AMQP_ContentType";
  private static final byte NORMAL_PRIORITY = 4;
  private static final int FRAME_BYTES = 120_000;
  private static final int ROOM_FOR_HEADERS = 1024;

  private Messages() {}

  static ClientMessage outgoing(Message message, Topology.Address address) {
    byte[] body = message.body();
    byte type = message.original() instanceof Byte original
        ? original
        : address.text() ? TEXT_TYPE : BYTES_TYPE;
    long now = System.currentTimeMillis();
    ClientMessage out =
        new ClientMessageImpl(type, true, 0, now, NORMAL_PRIORITY, body.length + ROOM_FOR_HEADERS);
    if (type == TEXT_TYPE) {
      out.getBodyBuffer().writeNullableSimpleString(SimpleString.of(new String(body, UTF_8)));
    } else {
      out.getBodyBuffer().writeBytes(body);
    }
    message.headers().forEach((name, value) -> {
      if (value instanceof String text) {
        out.putStringProperty(SimpleString.of(name), SimpleString.of(text));
      } else {
        out.putObjectProperty(name, value);
      }
    });
    // Each header costs throughput, and CloudEvents readers assume JSON.
    if (message.contentType() != null
        && (message.original() != null || !message.contentType().equals("application/json"))) {
      out.putStringProperty(CONTENT_TYPE, message.contentType());
    }
    if (address.routing() != null) {
      out.setRoutingType(address.routing());
    }
    if (!address.delay().isZero()) {
      out.putLongProperty(HDR_SCHEDULED_DELIVERY_TIME, now + address.delay().toMillis() + 1);
    }
    // The client streams by the size of the body alone, and the broker drops the connection over a
    // frame past 128 KiB.
    // Asking for the size encodes the message, which a small one is spared.
    int bodyBytes = body.length > 5000 ? out.getBodySize() : 0;
    if (bodyBytes > 10_000
        && bodyBytes <= ActiveMQClient.DEFAULT_MIN_LARGE_MESSAGE_SIZE
        && bodyBytes + out.getHeadersAndPropertiesEncodeSize() > FRAME_BYTES) {
      byte[] encoded = new byte[bodyBytes];
      out.getDataBuffer().readBytes(encoded);
      out.setBodyInputStream(new ByteArrayInputStream(encoded));
    }
    return out;
  }

  /** Reads the whole body, as must be done before the next message is received. */
  static Received received(ClientMessage in) {
    Map<String, @Nullable Object> headers = new HashMap<>();
    ((CoreMessage) in).getProperties().forEach((key, value) -> {
      String name = key.toString();
      if (!name.startsWith("_AMQ") && !name.startsWith("__AMQ")) {
        headers.put(name, value instanceof SimpleString ? value.toString() : value);
      }
    });
    Object stated = headers.remove(CONTENT_TYPE);
    Object contentType = stated != null ? stated : headers.get(AMQP_CONTENT_TYPE);
    Message message = new Message(
        "", headers, contentType == null ? null : contentType.toString(), body(in), in.getType());
    return new Received(
        message,
        in.getUserID() == null ? null : "ID:" + in.getUserID(),
        Math.max(1, in.getDeliveryCount()),
        in);
  }

  private static byte[] body(ClientMessage in) {
    ActiveMQBuffer buffer = in.getBodyBuffer();
    if (in.getType() == TEXT_TYPE) {
      int start = buffer.readerIndex();
      try {
        SimpleString text = buffer.readable() ? buffer.readNullableSimpleString() : null;
        return text == null ? new byte[0] : text.toString().getBytes(UTF_8);
      } catch (IndexOutOfBoundsException | NegativeArraySizeException notReallyText) {
        buffer.readerIndex(start);
      }
    }
    byte[] body = new byte[buffer.readableBytes()];
    buffer.readBytes(body);
    return body;
  }
}
