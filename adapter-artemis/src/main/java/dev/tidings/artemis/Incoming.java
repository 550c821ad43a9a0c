package dev.tidings.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.activemq.artemis.api.core.Message.HDR_LARGE_BODY_SIZE;
import static org.apache.activemq.artemis.api.core.Message.HDR_ORIGINAL_ADDRESS;
import static org.apache.activemq.artemis.api.core.Message.TEXT_TYPE;

import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import dev.tidings.spi.Received;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.activemq.artemis.api.core.ActiveMQBuffer;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.jspecify.annotations.Nullable;

/** Turns Artemis's messages into the SPI's. The tag is the client's message, without its body. */
final class Incoming {
  static final String CONTENT_TYPE = "contentType";

  static final String AMQP_CONTENT_TYPE = "JMS_AMQP_ContentType";

  /** What the broker adds, also to a message that it converts from AMQP 1.0 or OpenWire. */
  private static final Pattern BROKERS_OWN =
      Pattern.compile("_?_AMQ|__HDR_|JMS_AMQP_|JMSXDeliveryCount$|NATIVE_MESSAGE_ID$");

  private Incoming() {}

  /** Reads the whole body, as must be done before the next message is received. */
  static Received read(ClientMessage in) throws IOException {
    Map<String, @Nullable Object> headers = new HashMap<>();
    for (SimpleString key : in.getPropertyNames()) {
      String name = key.toString();
      if (name.startsWith("ce_") || !BROKERS_OWN.matcher(name).lookingAt()) {
        Object value = in.getObjectProperty(key);
        headers.put(name, value instanceof SimpleString ? value.toString() : value);
      }
    }
    if (headers.containsKey(Message.COPY_HEADER) && !wasSentToOneQueue(in)) {
      headers.remove(Message.COPY_HEADER);
    }
    Object stated = headers.remove(CONTENT_TYPE);
    Object contentType = stated != null ? stated : in.getObjectProperty(AMQP_CONTENT_TYPE);
    Message message = new Message(
        MessageIds.of(in),
        "",
        headers,
        contentType == null ? null : contentType.toString(),
        takeBody(in),
        in.getType());
    return new Received(message, Math.max(1, in.getDeliveryCount()), in);
  }

  /** A copy is addressed to {@code address::queue}. The broker readdresses what it parks. */
  private static boolean wasSentToOneQueue(ClientMessage in) {
    Object original = in.getObjectProperty(HDR_ORIGINAL_ADDRESS);
    return String.valueOf(original != null ? original : in.getAddress()).contains("::");
  }

  static ClientMessage tag(Received received) {
    return (ClientMessage) received.tag();
  }

  /** Returns about how many bytes the broker holds for a message. */
  static long weight(Received received) {
    return received.message().body().size() + tag(received).getHeadersAndPropertiesEncodeSize();
  }

  private static Payload takeBody(ClientMessage in) throws IOException {
    if (in.isLargeMessage()) {
      return stream(
          in,
          in.getObjectProperty(HDR_LARGE_BODY_SIZE) instanceof Number size
              ? size.longValue()
              : Long.MAX_VALUE);
    }
    ActiveMQBuffer buffer = in.getBodyBuffer();
    int size = buffer.readableBytes();
    Payload body = size > Payload.MOST_ON_HEAP
        ? stream(in, size)
        : Payload.of(bytes(buffer, in.getType() == TEXT_TYPE));
    // An acknowledgement needs the message itself, but only its id.
    in.getBuffer().clear().capacity(0);
    in.setBuffer(null);
    return body;
  }

  private static byte[] bytes(ActiveMQBuffer buffer, boolean isText) {
    if (isText) {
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

  private static Payload stream(ClientMessage in, long size) throws IOException {
    boolean isText = in.getType() == TEXT_TYPE;
    Payload.Writer writer = out -> {
      try (OutputStream sink = new Sink(isText ? LargeText.decode(size, out) : out)) {
        in.saveToOutputStream(sink);
      } catch (ActiveMQException e) {
        throw new IOException("A large message could not be read: " + e.getMessage(), e);
      }
    };
    if (size > Payload.MOST_ON_HEAP) {
      return Payload.spool(writer);
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream((int) (isText ? size / 2 : size));
    writer.writeTo(body);
    return Payload.of(body.toByteArray());
  }

  /** Lets go of its target when it is closed, since the client's message keeps hold of it. */
  private static final class Sink extends FilterOutputStream {
    Sink(OutputStream target) {
      super(target);
    }

    @Override
    public synchronized void write(byte[] from, int start, int length) throws IOException {
      out.write(from, start, length);
    }

    @Override
    public synchronized void close() throws IOException {
      try (OutputStream target = out) {
        out = nullOutputStream();
        target.flush();
      }
    }
  }
}
