package dev.tidings.conformance.stage;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.LongString;
import dev.tidings.conformance.rig.TestBroker;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

final class AmqpForeigner implements Foreigner {
  private final Connection connection;
  private final Channel channel;

  AmqpForeigner(TestBroker broker) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(broker.url());
    factory.setAutomaticRecoveryEnabled(false);
    connection = factory.newConnection();
    channel = connection.createChannel();
    channel.confirmSelect();
  }

  @Override
  public String prefix() {
    return "cloudEvents:";
  }

  @Override
  public void send(String address, String routingKey, Raw raw) throws Exception {
    var properties = new AMQP.BasicProperties.Builder()
        .deliveryMode(2)
        .contentType(raw.contentType())
        .headers(raw.headers().isEmpty() ? null : raw.headers());
    channel.basicPublish(address, routingKey, properties.build(), raw.body());
    channel.waitForConfirmsOrDie(60_000);
  }

  @Override
  public void createQueue(String address, String queue) throws IOException {
    channel.exchangeDeclare(address, "topic", true);
    channel.queueDeclare(queue, true, false, false, null);
    channel.queueBind(queue, address, "#");
  }

  @Override
  public void createPointToPoint(String address) throws IOException {
    channel.exchangeDeclare(address, "direct", true);
  }

  @Override
  public Raw take(String queue) {
    GetResponse got =
        Stage.patiently().until(() -> channel.basicGet(queue, true), Objects::nonNull);
    Map<String, Object> headers =
        new HashMap<>(requireNonNullElse(got.getProps().getHeaders(), Map.of()));
    headers.replaceAll((name, value) -> value instanceof LongString ? value.toString() : value);
    return new Raw(headers, got.getProps().getContentType(), got.getBody(), false);
  }

  @Override
  public long count(String queue) throws Exception {
    Channel probe = connection.createChannel();
    try {
      return probe.queueDeclarePassive(queue).getMessageCount();
    } catch (IOException missing) {
      return -1;
    } finally {
      probe.abort();
    }
  }

  @Override
  public void deleteQueue(String queue) throws IOException {
    channel.queueDelete(queue);
  }

  @Override
  public void close() {
    connection.abort(2000);
  }
}
