package dev.tidings.conformance.policy;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.ConnectionFactory;
import dev.tidings.DeadLetters;
import dev.tidings.GroupQueue;
import dev.tidings.PublishOptions;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.TextInbox;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dead letters under the policies that a RabbitMQ's operator may set. */
class DeadLetterPolicyTest {
  private static final List<String> THREE = List.of("a", "b", "c");

  @AutoClose
  final Stage stage = new Stage(BrokerKind.RABBITMQ);

  private final String name = "tidings." + stage.channel() + ".g";

  private DeadLetters park(List<String> texts) {
    return Letters.park(stage, new IllegalStateException("no"), texts);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void lookingNeverCountsAgainstThem(int limit) {
    park(THREE);
    stage.close();
    stage.broker().setPolicy(name + "*", "delivery-limit", limit);
    DeadLetters letters = stage.bus().group("g", stage.channel()).deadLetters();
    List<String> order = Letters.texts(letters);

    assertThat(order).hasSameElementsAs(THREE);
    for (int look = 0; look < 7; look++) {
      assertThat(Letters.texts(letters)).isEqualTo(order);
    }
  }

  @Test
  void aLookThatIsBrokenOffKeepsTheirOrder() {
    DeadLetters letters = park(TextInbox.numbers(50));
    List<String> order = Letters.texts(letters);

    assertThatThrownBy(() -> letters.forEach(letter -> {
          throw new IllegalStateException("enough");
        }))
        .hasMessage("enough");

    assertThat(Letters.texts(letters)).isEqualTo(order).hasSize(50);
  }

  @Test
  void theQueueOfTheFirstReleaseIsEnoughWhereNothingMayBeCreated() throws Exception {
    stage.bus().group("g", stage.channel()).create(stage.channel());
    stage.close();
    stage.foreigner().deleteQueue(name + ".parked");
    stage.broker().setPolicy(name + "*", "delivery-limit", 2);
    Tidings bus = stage.bus(
        "broker.url=" + stage.broker().url(User.RESTRICTED), "declare=false", "retry.delays=none");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    topic.subscribe("g", text -> {
      throw new IllegalStateException("no");
    });
    topic.publishAll(THREE);
    GroupQueue group = bus.group("g", stage.channel());
    Inbox.deadLetters(group, 3);

    for (int look = 0; look < 7; look++) {
      assertThat(Letters.texts(group.deadLetters())).containsExactlyInAnyOrderElementsOf(THREE);
    }
  }

  @Test
  void whatTheLimitTakesFromTheGroupsOwnQueueIsKept() {
    stage.broker().setPolicy(name + "*", "delivery-limit", 1);
    Tidings bus = stage.bus();
    GroupQueue group = bus.group("g", stage.channel());
    group.create(stage.channel());
    bus.topic(stage.channel(), String.class).publishAll(THREE);

    patiently().until(() -> {
      takeAndGiveBack();
      return group.status().orElseThrow().deadLetters() == 3;
    });

    for (int look = 0; look < 4; look++) {
      assertThat(Letters.texts(group.deadLetters())).containsExactlyInAnyOrderElementsOf(THREE);
    }
  }

  @Test
  void instancesThatStartTogetherMoveThemOnAndLoseNone() throws Exception {
    GroupQueue group = stage.bus().group("g", stage.channel());
    group.create(stage.channel());
    List<Topic<String>> topics = Stream.generate(
            () -> stage.bus().topic(stage.channel(), String.class))
        .limit(4)
        .toList();
    stage.broker().setPolicy(name + "*", "delivery-limit", 0);
    topics.get(0).publishAll(TextInbox.numbers(200));
    patiently().until(() -> {
      takeAndGiveBack();
      return group.status().orElseThrow().deadLetters() == 200;
    });
    stage.broker().setPolicy(name + "*", "delivery-limit", 1);

    topics.stream()
        .map(topic -> CompletableFuture.runAsync(
            () -> topic.subscribe("g", text -> {}), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    patiently()
        .ignoreException(TidingsException.class)
        .untilAsserted(() -> assertThat(Letters.texts(group.deadLetters()))
            .containsExactlyInAnyOrderElementsOf(TextInbox.numbers(200)));
  }

  private void takeAndGiveBack() throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(stage.url());
    try (var connection = factory.newConnection()) {
      connection.createChannel().basicConsume(name, false, (tag, delivery) -> {}, tag -> {});
    }
  }

  @Test
  void aFullQueueRefusesSoThatTheOriginalStays() {
    stage.broker().setPolicy(name + ".*", "max-length", 3);
    Tidings bus = stage.bus("retry.delays=none");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    topic.subscribe("g", text -> {
      throw new IllegalStateException("no");
    });
    List<String> texts = TextInbox.numbers(12);
    for (String text : texts) {
      topic.publish(text, PublishOptions.id(text));
    }
    DeadLetters letters = bus.group("g", stage.channel()).deadLetters();

    Set<String> seen = new HashSet<>();
    eventually(() -> {
      List<String> some = Letters.texts(letters);
      seen.addAll(some);
      letters.withId(some.toArray(String[]::new)).discard();
      assertThat(seen).hasSameElementsAs(texts);
    });
  }

  @Test
  void noLookDestroysThoseOfAQueueThatIsOverItsLength() {
    DeadLetters letters = park(TextInbox.numbers(60));
    stage.broker().setPolicy(name + ".*", Map.of("delivery-limit", 3, "max-length", 5));

    eventually(() -> assertThatThrownBy(letters::count).hasMessageContaining("max-length"));
    for (int look = 0; look < 5; look++) {
      assertThatThrownBy(letters::count).hasMessageContaining("max-length");
    }

    assertThat(letters.discard()).isEqualTo(60);
  }

  @Test
  void readersThatAreCutOffAgainAndAgainLoseNone() {
    park(TextInbox.numbers(40));
    stage.close();
    stage.broker().setPolicy(name + "*", "delivery-limit", 1);

    for (int reader = 0; reader < 8; reader++) {
      var proxy = stage.proxy();
      Tidings bus = stage.bus("broker.url=" + proxy.url(), "connect.timeout=1s");
      assertThatThrownBy(
              () -> bus.group("g", stage.channel()).deadLetters().forEach(letter -> proxy.cut()))
          .isInstanceOf(TidingsException.class);
      stage.close();
    }

    assertThat(Letters.texts(stage.bus().group("g", stage.channel()).deadLetters()))
        .hasSameElementsAs(TextInbox.numbers(40));
  }

  @Test
  void noLookDestroysThemWhileTheBrokerBlocksPublishers() {
    TestBroker broker = stage.ownBroker(Options.defaults());
    DeadLetters letters = park(THREE);
    broker.setPolicy(name + "*", "delivery-limit", 1);
    broker.block();

    eventually(() -> assertThatThrownBy(letters::count).hasMessageContaining("blocks publishers"));
    for (int look = 0; look < 4; look++) {
      assertThatThrownBy(letters::count).isInstanceOf(TidingsException.class);
    }
    broker.unblock();

    patiently()
        .ignoreException(TidingsException.class)
        .untilAsserted(() -> assertThat(Letters.texts(letters)).hasSameElementsAs(THREE));
  }

  @Test
  void theyCanBeReadAndDiscardedWhileTheBrokerBlocksPublishers() {
    TestBroker broker = stage.ownBroker(Options.defaults());
    DeadLetters letters = park(TextInbox.numbers(100));
    broker.block();

    assertThat(letters.count()).isEqualTo(100);
    assertThat(letters.withId(TextInbox.numbers(90).toArray(String[]::new)).discard())
        .isEqualTo(90);
    broker.unblock();

    assertThat(Letters.texts(letters))
        .containsExactlyInAnyOrderElementsOf(TextInbox.numbers(100).subList(90, 100));
  }
}
