package dev.tidings.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.activemq.artemis.api.core.Message.BYTES_TYPE;
import static org.apache.activemq.artemis.api.core.Message.TEXT_TYPE;

import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import java.io.IOException;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;

/** Turns the SPI's messages into JMS messages. */
final class JmsMessages {
  /** The broker drops the connection over a frame past 128 KiB. */
  private static final int FRAME_BYTES = 120_000;

  private static final int SMALL_BYTES = 10_000;
  private static final byte[] EMPTY = {};

  private final JmsSession session;

  JmsMessages(JmsSession session) {
    this.session = session;
  }

  /**
   * Creates one.
   *
   * @param text whether to make a text message, unless it is the copy of a message of another type
   */
  jakarta.jms.Message create(Message message, boolean text) throws JMSException, IOException {
    byte type =
        message.original() instanceof Byte original ? original : text ? TEXT_TYPE : BYTES_TYPE;
    Payload body = message.body();
    long bytes = type == TEXT_TYPE ? 2 * body.size() : body.size();
    boolean large = bytes > ActiveMQClient.DEFAULT_MIN_LARGE_MESSAGE_SIZE;
    jakarta.jms.Message out = withBody(type, large ? EMPTY : body.bytes());
    ClientMessage core = ((ActiveMQMessage) out).getCoreMessage();
    setProperties(core, message);
    // The client itself would go by the size of the body alone.
    if (large
        || (bytes > SMALL_BYTES
            && bytes + core.getHeadersAndPropertiesEncodeSize() > FRAME_BYTES)) {
      core.setBodyInputStream(type == TEXT_TYPE ? LargeText.encode(body) : body.open());
    }
    return out;
  }

  private jakarta.jms.Message withBody(byte type, byte[] body) throws JMSException {
    if (type == TEXT_TYPE) {
      return session.jms().createTextMessage(new String(body, UTF_8));
    }
    if (type == BYTES_TYPE) {
      BytesMessage message = session.jms().createBytesMessage();
      message.writeBytes(body);
      // The first reset encodes the message. Left to the send, it would encode the properties
      // twice.
      message.reset();
      return message;
    }
    // JMS could only copy a map, a stream or an object by taking it apart.
    return new ActiveMQMessage(
        session.core().createMessage(type, true).writeBodyBufferBytes(body), session.core());
  }

  /** JMS refuses names with a dot or a hyphen, and some types that a foreign message may have. */
  private void setProperties(ClientMessage out, Message message) {
    message.headers().forEach(out::putObjectProperty);
    if (message.id() != null) {
      MessageIds.set(out, message.id());
    }
    if (message.contentType() != null) {
      out.putStringProperty(Incoming.AMQP_CONTENT_TYPE, message.contentType());
    }
    // JMS has no content type, and Spring reads this one. CloudEvents readers assume JSON.
    if (message.contentType() != null
        && (message.original() != null || !message.contentType().equals("application/json"))) {
      out.putStringProperty(Incoming.CONTENT_TYPE, message.contentType());
    }
  }
}
