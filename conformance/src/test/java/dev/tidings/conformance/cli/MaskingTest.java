package dev.tidings.conformance.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Tidings;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Inbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaskingTest {
  private static final String CONTRACTS = "--contracts src/test/resources/contracts";
  private static final String SECRET = "8675309421";
  private static final String PERSON = "{\"name\":\"Ada\",\"nationalId\":\"" + SECRET + "\"}";
  private static final String MASKED = PERSON.replace(SECRET, "***");

  private static void publish(Stage stage) {
    Run.on(stage, "publish @ --contract privacy.person:1.0 " + CONTRACTS)
        .input(PERSON)
        .exits(0);
  }

  @OnBothBrokers
  void tailAndReplayMaskUnlessAskedToReveal(Stage stage) {
    Run.on(stage, "channels @ --history 1h").exits(0);
    Run tail = Run.on(stage, "tail @ --count 1 " + CONTRACTS).listening();

    publish(stage);

    assertThat(tail.ends(0).out()).contains(MASKED).doesNotContain(SECRET);
    assertThat(Run.on(stage, "replay @ --json " + CONTRACTS).exits(0).each("/data"))
        .containsExactly(MASKED);
    assertThat(Run.on(stage, "replay @ --json").exits(0).each("/data"))
        .as("without the schema")
        .containsExactly("***");
    assertThat(Run.on(stage, "replay @ --json --reveal").exits(0).each("/data"))
        .containsExactly(PERSON);
  }

  @OnBothBrokers
  void aSchemaThatLacksTheMarksRevealsNothing(Stage stage, @TempDir Path folder) throws Exception {
    Path schema = Files.createDirectory(folder.resolve("privacy.person")).resolve("1.0.json");
    Files.writeString(schema, "{}");
    Run.on(stage, "channels @ --history 1h").exits(0);
    publish(stage);

    assertThat(Run.on(stage, "replay @ --json --contracts " + folder).exits(0).each("/data"))
        .containsExactly("***");
  }

  @OnBothBrokers
  void aGroupsMessageIsNotConsumedMasked(Stage stage) {
    Run.on(stage, "groups create g --topic @").exits(0);
    publish(stage);

    Run refused = Run.on(stage, "tail @ --group g --count 1 --set close.timeout=200ms " + CONTRACTS)
        .exits(2);

    assertThat(refused.err()).contains("--reveal");
    assertThat(refused.out()).isEmpty();
    assertThat(
            Run.on(stage, "tail @ --group g --count 1 --json --reveal").exits(0).each("/data"))
        .containsExactly(PERSON);
  }

  @OnBothBrokers
  void aDeadLetterIsMaskedWhateverItsShape(Stage stage) throws Exception {
    Tidings bus = stage.bus("retry.delays=none");
    bus.topic(stage.channel(), String.class).subscribe("g", text -> {
      throw new IllegalStateException("no");
    });
    Foreigner producer = stage.foreigner();
    String base64 = Base64.getEncoder().encodeToString(PERSON.getBytes(UTF_8));
    String envelope = "{\"specversion\":\"1.0\",\"id\":\"1\",\"type\":\"privacy.person\",%s}";
    Map<String, Object> headers = Map.of("ce_id", "1", "ce_type", "privacy.person");
    String cutShort = envelope.formatted("\"data\":" + PERSON).replace("}}", "");
    producer.send(stage.channel(), "", Foreigner.Raw.of(Map.of(), cutShort));
    for (Foreigner.Raw raw : List.of(
        Foreigner.Raw.of(headers, PERSON),
        Foreigner.Raw.of(headers, PERSON.replace("}", "")),
        Foreigner.Raw.of(headers, "[" + PERSON + "]"),
        Foreigner.Raw.of(Map.of(), envelope.formatted("\"data\":" + PERSON)),
        Foreigner.Raw.of(Map.of(), envelope.formatted("\"data_base64\":\"" + base64 + "\"")))) {
      producer.send(stage.channel(), "", raw);
    }
    Inbox.deadLetters(bus.group("g", stage.channel()), 6);
    String show = "dead-letters show g --channel @ 1 " + CONTRACTS;

    assertThat(Run.on(stage, show).exits(0).out()).contains(MASKED).doesNotContain(SECRET, base64);
    Run json = Run.on(stage, show + " --json").exits(0);
    assertThat(json.each("/event/data"))
        .containsExactlyInAnyOrder(MASKED, MASKED, MASKED, "***", "***");
    assertThat(Run.on(stage, "dead-letters show g --channel @ " + CONTRACTS)
            .exits(0)
            .out())
        .contains("***")
        .doesNotContain(SECRET);
    assertThat(json.each("/bodyBase64")).containsOnly("null");
    assertThat(Run.on(stage, show + " --reveal").exits(0).out()).contains(PERSON, base64);
  }

  @Test
  void aViolationShowsNoSensitiveValue() {
    Run run = Run.of("validate privacy.person:1.0 --json " + CONTRACTS)
        .input(PERSON.replace(SECRET, "x" + SECRET))
        .exits(1);

    assertThat(run.each("/violations/0/value")).containsExactly("***");
  }
}
