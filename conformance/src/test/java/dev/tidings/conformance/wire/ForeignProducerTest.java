package dev.tidings.conformance.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetter;
import dev.tidings.Tidings;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Refund;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import tools.jackson.databind.JsonNode;

/** Messages as other clients write them. */
class ForeignProducerTest {
  private static final String NAME = "Zoë 東京";
  private static final AtomicBoolean LOADED = new AtomicBoolean();

  /** Says whether each of four messages holds the name, in a JVM whose default charset is ASCII. */
  static final class AsciiReader {
    public static void main(String[] args) {
      Tidings bus = Tidings.builder().url(args[0]).connect();
      bus.topic(args[1], Refund.class).listen(refund -> report("typed", refund.id()));
      bus.topic(args[1], String.class).listen(text -> report("text", text));
      System.out.println("ready " + Charset.defaultCharset());
    }

    private static void report(String handler, String text) {
      System.out.println("got " + handler + " " + URLEncoder.encode(text, UTF_8));
    }
  }

  @OnBothBrokers
  void textIsUtf8HoweverItIsSentAndWhateverTheLocale(Stage stage) throws Exception {
    String channel = stage.channel();
    Foreigner foreigner = stage.foreigner();
    ChildProcess reader = stage.closeLater(ChildJvm.of(AsciiReader.class)
        .env("LC_ALL", "C")
        .options("-Dfile.encoding=US-ASCII", "-XX:TieredStopAtLevel=1")
        .args(stage.broker().url(), channel)
        .start());
    assertThat(reader.awaitLine("ready ")).isEqualTo("ready US-ASCII");
    String json = "{\"id\":\"" + NAME + "\"}";
    byte[] body = json.getBytes(UTF_8);
    Map<String, Object> headers = foreigner.event(channel, "pubsub.refund", "1.0");

    foreigner.send(channel, channel, new Raw(headers, "application/json", body, true));
    foreigner.send(channel, channel, new Raw(headers, "application/json", body, false));
    foreigner.send(channel, channel, new Raw(headers, "text/plain", body, false));
    foreigner.send(channel, channel, new Raw(headers, null, body, false));

    assertThat(reader.awaitLines(line -> line.startsWith("got "), 8, Duration.ofMinutes(1)))
        .map(line -> URLDecoder.decode(line, UTF_8))
        .containsOnly("got typed " + NAME, "got text " + json);
  }

  @OnBothBrokers
  void headersThatAreNullListsNumbersOrAbsentDoNoHarmEvenOnARetry(Stage stage) throws Exception {
    String channel = stage.channel();
    Inbox<String> seen = new Inbox<>();
    stage.bus().topic(channel, String.class).subscribeWithDelivery("g", (text, delivery) -> {
      if (delivery.attempt() == 1) {
        throw new IllegalStateException("no");
      }
      seen.add(text + " " + delivery.headers());
    });
    Foreigner foreigner = stage.foreigner();

    foreigner.send(channel, channel, Raw.of(Collections.singletonMap("h", null), "null"));
    foreigner.send(channel, channel, Raw.of(Map.of("h", List.of("a", "b")), "list"));
    foreigner.send(channel, channel, Raw.of(Map.of("h", 7), "number"));
    foreigner.send(channel, channel, Raw.of(Map.of(), "none"));

    assertThat(seen.await(4))
        .containsExactlyInAnyOrder("null {}", "list {h=[a, b]}", "number {h=7}", "none {}");
  }

  static final class Named {
    static {
      LOADED.set(true);
    }

    public String id;
  }

  @OnBothBrokers
  void aClassThatAMessageNamesIsIgnored(Stage stage) throws Exception {
    String channel = stage.channel();
    String name = Named.class.getName();
    Inbox<Refund> inbox = new Inbox<>();
    stage.bus().topic(channel, Refund.class).subscribe("g", inbox::add);
    Foreigner foreigner = stage.foreigner();
    Map<String, Object> headers = foreigner.event(channel, "pubsub.refund", "1.0");
    headers.put("__TypeId__", name);
    headers.put("_type", name);

    foreigner.send(
        channel, channel, Raw.of(foreigner.event(channel, name, null), "{\"id\":\"0\"}"));
    foreigner.send(channel, channel, Raw.of(headers, "{\"@class\":\"" + name + "\",\"id\":\"1\"}"));

    assertThat(inbox.await(1)).containsExactly(new Refund("1"));
    assertThat(LOADED).isFalse();
  }

  @OnBothBrokers
  void anUntypedHandlerIsHeldToTheMessagesSchemaIfThatIsAtHand(Stage stage) throws Exception {
    String channel = stage.channel();
    Tidings bus = stage.bus();
    Inbox<String> seen = new Inbox<>();
    bus.topic(channel, JsonNode.class)
        .subscribeWithDelivery(
            "g", (tree, delivery) -> seen.add(delivery.type() + " " + delivery.validated()));
    Foreigner foreigner = stage.foreigner();

    foreigner.send(
        channel, channel, Raw.of(foreigner.event(channel, "pubsub.refund", "1.0"), "{}"));
    foreigner.send(channel, channel, Raw.of(foreigner.event(channel, "not.here", "1.0"), "{}"));

    assertThat(seen.await(1)).containsExactly("not.here false");
    assertThat(Inbox.deadLetters(bus.group("g", channel), 1))
        .map(DeadLetter::cause)
        .containsExactly("invalid");
  }
}
