package dev.tidings.conformance.extension;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Extension;
import dev.tidings.InvalidMessageException;
import dev.tidings.Metadata;
import dev.tidings.Publish;
import dev.tidings.PublishException;
import dev.tidings.PublishListException;
import dev.tidings.PublishOptions;
import dev.tidings.Publisher;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.jdbc.Database;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.Transactions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

class ExtensionTest {
  private final RuntimeException refusal = new SecurityException("it is secret");
  private final List<String> intercepted = new CopyOnWriteArrayList<>();
  private final List<String> received = new CopyOnWriteArrayList<>();
  private final Extension censor = new Interceptor(call -> {
    intercepted.add(call.body());
    if (call.payload().equals("secret")) {
      throw refusal;
    }
  });

  record Interceptor(Consumer<PublishCall> action) implements Extension {
    @Override
    public void publish(PublishCall call) {
      action.accept(call);
    }
  }

  @Publisher(outbox = true)
  interface StoredNews {
    @Publish(topic = "news")
    void tell(String text);

    @Publish(topic = "news")
    void tellAll(List<String> texts);
  }

  private static Tidings connect(Stage stage, Extension... extensions) {
    Tidings.Builder builder = stage.builder("channels.news.address=" + stage.channel());
    List.of(extensions).forEach(builder::extension);
    return stage.closeLater(builder.connect());
  }

  /** Listens with one handler at a time, so that a last message shows that nothing came before. */
  private Topic<String> listen(Tidings bus) {
    Topic<String> news = bus.topic("news", String.class);
    news.listen(received::add);
    return news;
  }

  private void assertOnlyTheLastArrives(Topic<String> news) {
    news.publish("last");
    eventually(() -> assertThat(received).containsExactly("last"));
  }

  @OnBothBrokers
  void aRefusedPublishThrowsAndSendsNothing(Stage stage) {
    Topic<String> news = listen(connect(stage, censor));

    assertThatThrownBy(() -> news.publish("secret"))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessage(
            "The extension " + Interceptor.class.getName() + " refused the message: it is secret")
        .cause()
        .isSameAs(refusal);
    assertThatThrownBy(() -> news.publishAsync("secret").isDone())
        .isInstanceOf(InvalidMessageException.class)
        .cause()
        .isSameAs(refusal);
    assertOnlyTheLastArrives(news);
  }

  @OnBothBrokers
  void oneRefusedItemStopsItsWholeList(Stage stage) {
    Topic<String> news = listen(connect(stage, censor));

    assertThatThrownBy(() -> news.publishAll(List.of("before", "secret", "after")))
        .isInstanceOfSatisfying(
            PublishListException.class,
            failure -> assertThat(failure.outcomes())
                .<Class<?>>extracting(outcome -> outcome.failure().getClass())
                .containsExactly(
                    PublishException.class, InvalidMessageException.class, PublishException.class));
    assertOnlyTheLastArrives(news);
  }

  @OnBothBrokers
  void theOutboxStoresNothingThatIsRefused(Stage stage) throws Exception {
    Transactions transactions = Database.on(stage).transactions();
    JdbcOutbox outbox = new JdbcOutbox(transactions);
    Tidings bus = connect(stage, outbox, censor);
    listen(bus);
    StoredNews news = bus.publisher(StoredNews.class);

    transactions.run(connection -> {
      assertThatThrownBy(() -> news.tell("secret")).isInstanceOf(InvalidMessageException.class);
      assertThatThrownBy(() -> news.tellAll(List.of("before", "secret")))
          .isInstanceOf(PublishListException.class);
      news.tell("last");
    });

    eventually(() -> assertThat(received).containsExactly("last"));
    eventually(() -> assertThat(outbox.isIdle()).isTrue());
    assertThat(intercepted).containsExactly("secret", "before", "secret", "last");
  }

  @OnBothBrokers
  void eachInterceptorSeesTheMessageAsTheEarlierOnesLeftIt(Stage stage) {
    Tidings bus = connect(
        stage,
        new Interceptor(call -> call.headers().put("first", call.headers().remove("given"))),
        new Interceptor(call -> call.headers()
            .put(
                "second",
                String.join(
                    " ",
                    call.headers().get("first"),
                    call.id(),
                    call.source(),
                    call.channel(),
                    call.topic(),
                    call.type(),
                    call.body()))));
    Topic<String> news = bus.topic("news.local", String.class);
    List<Map<String, String>> headers = new CopyOnWriteArrayList<>();
    news.listenWithDelivery((text, delivery) -> headers.add(delivery.headers()));

    news.publish("Hello", PublishOptions.id("7").withHeader("given", "x"));

    eventually(() -> assertThat(headers)
        .containsExactly(
            Map.of("first", "x", "second", "x 7 tests news news.local tidings.text Hello")));
  }

  @OnBothBrokers
  void anAddedHeaderIsCheckedLikeAnyOther(Stage stage) {
    Map<String, String> values = Map.of("half", "\ud800", "long", "x".repeat(1_000_000));
    Topic<String> news = connect(
            stage, new Interceptor(call -> call.headers().put("added", values.get(call.body()))))
        .topic("news", String.class);

    Map.of("null", "whose name or value is null", "half", "surrogate", "long", "headers")
        .forEach((text, reason) -> assertThatThrownBy(() -> news.publish(text))
            .isInstanceOf(InvalidMessageException.class)
            .hasMessageContaining(reason));
  }

  @OnBothBrokers
  void aListenerHearsOfEachOutcomeAndCannotFailAMessage(Stage stage) {
    List<String> heard = new CopyOnWriteArrayList<>();
    Extension broken = new Extension() {
      @Override
      public void onSend(OutgoingMessage message, CompletionStage<Receipt> confirmation) {
        confirmation.thenAccept(receipt -> heard.add("confirmed " + message.id()));
        throw new IllegalStateException("broken");
      }

      @Override
      public void onOutcome(Outcome outcome) {
        heard.add(outcome.kind() + " " + outcome.message().id() + " by " + outcome.group() + " on "
            + outcome.channel());
        throw new IllegalStateException("broken");
      }

      @Override
      public Map<String, String> logContext(Metadata message) {
        throw new IllegalStateException("broken");
      }
    };
    Topic<String> news = connect(stage, broken).topic("news", String.class);
    news.where("$payload <> 'a'").subscribe("desk", text -> {
      received.add(text);
      throw new IllegalStateException("always");
    });

    news.publish("a", PublishOptions.id("unwanted"));
    news.publish("b", PublishOptions.id("failing"));

    eventually(() -> assertThat(heard)
        .containsExactlyInAnyOrder(
            "confirmed unwanted",
            "confirmed failing",
            "SKIPPED unwanted by desk on news",
            "RETRIED failing by desk on news",
            "RETRIED failing by desk on news",
            "DEAD_LETTERED failing by desk on news"));
    assertThat(received).containsExactly("b", "b", "b");
  }
}
