package dev.tidings.conformance.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.ConnectionFactory;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.rig.User;
import dev.tidings.contracts.Json;
import java.io.ByteArrayInputStream;
import java.util.Map;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.core.deployers.impl.FileConfigurationParser;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;

/** Creates what printed definitions describe, knowing nothing of Tidings. */
final class Operator {
  private Operator() {}

  static void apply(TestBroker broker, String definitions) throws Exception {
    if (broker.kind() == BrokerKind.ARTEMIS) {
      applyXml(broker, definitions);
    } else {
      applyJson(broker, Json.parse(definitions));
    }
  }

  /** Reads them with the broker's own parser and schema. */
  private static void applyXml(TestBroker broker, String addresses) throws Exception {
    String xml = "<core xmlns=\"urn:activemq:core\">" + addresses + "</core>";
    var configuration = new FileConfigurationParser()
        .parseMainConfig(new ByteArrayInputStream(xml.getBytes(UTF_8)));
    try (var locator = ActiveMQClient.createServerLocator("tcp://127.0.0.1:" + broker.port());
        var session = locator
            .createSessionFactory()
            .createSession(
                User.ADMIN.login(), User.ADMIN.password(), false, true, true, false, 1)) {
      for (var address : configuration.getAddressConfigurations()) {
        for (QueueConfiguration queue : address.getQueueConfigs()) {
          session.createQueue(queue);
        }
      }
    }
  }

  private static void applyJson(TestBroker broker, JsonNode file) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(broker.url());
    try (var connection = factory.newConnection()) {
      var channel = connection.createChannel();
      for (JsonNode x : file.get("exchanges")) {
        channel.exchangeDeclare(
            x.get("name").asString(),
            x.get("type").asString(),
            x.get("durable").asBoolean(),
            false,
            x.get("internal").asBoolean(),
            arguments(x));
      }
      for (JsonNode q : file.get("queues")) {
        channel.queueDeclare(
            q.get("name").asString(), q.get("durable").asBoolean(), false, false, arguments(q));
      }
      for (JsonNode b : file.get("bindings")) {
        channel.queueBind(
            b.get("destination").asString(),
            b.get("source").asString(),
            b.get("routing_key").asString());
      }
    }
  }

  private static Map<String, Object> arguments(JsonNode object) {
    return Json.mapper()
        .convertValue(object.get("arguments"), new TypeReference<Map<String, Object>>() {});
  }
}
