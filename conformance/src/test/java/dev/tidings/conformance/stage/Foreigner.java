package dev.tidings.conformance.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.TestBroker;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * A plain JMS or amqp-client program with all rights, as another team's service or an operator
 * would be.
 */
public interface Foreigner extends AutoCloseable {
  /** Connects to a broker. */
  static Foreigner to(TestBroker broker) {
    try {
      return broker.kind() == BrokerKind.ARTEMIS
          ? new JmsForeigner(broker)
          : new AmqpForeigner(broker);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /**
   * A message as such a program sees it.
   *
   * @param headers by their names on the wire
   * @param jmsText whether it is a JMS text message rather than bytes
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Raw(Map<String, Object> headers, String contentType, byte[] body, boolean jmsText) {
    public static Raw of(Map<String, Object> headers, String body) {
      return new Raw(headers, null, body.getBytes(UTF_8), false);
    }

    public String text() {
      return new String(body, UTF_8);
    }
  }

  /** Gives the prefix under which Tidings writes CloudEvents attributes on this broker. */
  String prefix();

  /**
   * Gives the headers of a CloudEvent with a new id, which the caller may add to. The version may
   * be null.
   */
  default Map<String, Object> event(String topic, String type, String version) {
    Map<String, Object> headers = new HashMap<>();
    headers.put(prefix() + "specversion", "1.0");
    headers.put(prefix() + "id", UUID.randomUUID().toString());
    headers.put(prefix() + "source", "foreigner");
    headers.put(prefix() + "type", type);
    headers.put(prefix() + "topic", topic);
    if (version != null) {
      headers.put(prefix() + "dataschema", "urn:tidings:" + type + ":" + version);
    }
    return headers;
  }

  /**
   * Sends to a JMS topic or an exchange, and waits for the broker. JMS has no use for the routing
   * key.
   */
  void send(String address, String routingKey, Raw message) throws Exception;

  /** Declares a JMS topic or a topic exchange, with a durable queue that gets all of it. */
  void createQueue(String address, String queue) throws Exception;

  /** Declares an address of a kind that no channel can be: a JMS queue, or a direct exchange. */
  void createPointToPoint(String address) throws Exception;

  /** Waits for a queue's next message, and acknowledges it. */
  Raw take(String queue) throws Exception;

  /** Counts a queue's messages; -1 if there is no such queue. */
  long count(String queue) throws Exception;

  /** Deletes a queue. */
  void deleteQueue(String queue) throws Exception;

  @Override
  void close() throws IOException, jakarta.jms.JMSException;
}
