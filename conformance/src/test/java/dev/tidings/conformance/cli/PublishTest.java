package dev.tidings.conformance.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.FaultProxy;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class PublishTest {
  private static final String LINES = "{\"n\": 1}\n{\"n\": 2}\n\n{\"n\": \"three\"}\n{\"n\": 4}\n";

  @TempDir
  Path contracts;

  @BeforeEach
  void writeContract() throws IOException {
    Run.write(
        contracts, "cli.count/1.0.json", "{\"properties\": {\"n\": {\"type\": \"integer\"}}}");
  }

  private Run publish(Stage stage, String options) {
    Run.on(stage, "groups create g --topic @.#").exits(0);
    return Run.on(
        stage, "publish @.x --contract cli.count:1.0 " + options, "--contracts", contracts);
  }

  /** Consumes the group's messages, which must be so many and no more. */
  private static Run stored(Stage stage, int count) {
    Run run = Run.on(stage, "tail @.# --group g --json --count " + count).exits(0);
    assertThat(Run.on(stage, "groups status g --channel @ --json").exits(0).each("/backlog"))
        .containsExactly("0");
    return run;
  }

  @OnBothBrokers
  void stopsAtAnInvalidDocumentAndSaysWhatWasSent(Stage stage) {
    Run run = publish(stage, "").input(LINES).exits(1);

    assertThat(run.err()).contains("line 4", "$.n", "integer").doesNotContain("three");
    assertThat(run.lines())
        .containsExactly(
            "Sent: 2 messages, lines 1 to 2.",
            "Not sent: 1 message, line 4.",
            "Stopped there: nothing after that was sent.");
    assertThat(stored(stage, 2).each("/data/n")).containsExactly("1", "2");
  }

  @OnBothBrokers
  void keepsGoingIfAsked(Stage stage) {
    Run run = publish(stage, "--keep-going --json").input(LINES).exits(1);

    assertThat(run.each("/line")).containsExactly("1", "2", "4", "5");
    assertThat(run.each("/status")).containsExactly("sent", "sent", "not-sent", "sent");
    Run received = stored(stage, 3);
    assertThat(received.each("/id"))
        .isEqualTo(run.each("/id").stream().filter(id -> !id.isEmpty()).toList());
    assertThat(received.each("/dataschema")).containsOnly("urn:tidings:cli.count:1.0");
  }

  @OnBothBrokers
  void neverGoesPastWhatIsNotJson(Stage stage) {
    Run run = publish(stage, "--keep-going")
        .input("{\n  \"n\": 1\n}\n{\"n\": 2\n{\"n\": 3}\n")
        .exits(2);

    assertThat(run.err()).contains("line 4: not JSON");
    assertThat(run.out()).contains("Sent: 1 message, line 1.", "Stopped there");
    assertThat(stored(stage, 1).each("/data/n")).containsExactly("1");
  }

  @OnBothBrokers
  void sendsLinesOfText(Stage stage) {
    Run.on(stage, "groups create g --topic @.#").exits(0);

    Run.on(stage, "publish @.x --text --header tenant=a=b --header Trace-Id=7")
        .input("\uFEFFgrüß\r\n\r\n 42")
        .exits(0);

    Run received = stored(stage, 2);
    assertThat(received.each("/data")).containsExactly("grüß", " 42");
    assertThat(received.each("/datacontenttype")).containsOnly("text/plain");
    assertThat(received.each("/tenant")).containsOnly("a=b");
    assertThat(received.each("/otherheaders")).containsOnly("{\"Trace-Id\":\"7\"}");
  }

  @OnBothBrokers
  void reportsEachDocumentAsItComesAndNoticesThatTheBrokerIsGone(Stage stage) throws Exception {
    FaultProxy proxy = stage.proxy();
    PipedOutputStream keyboard = new PipedOutputStream();
    Run run = Run.of(
            "publish --json --set publish.timeout=3s --url",
            stage.broker().urlThrough(proxy.port()),
            stage.channel())
        .input(new PipedInputStream(keyboard))
        .start();

    keyboard.write("{}".getBytes(UTF_8));
    keyboard.flush();
    Stage.eventually(() -> assertThat(run.out()).endsWith("\n").contains("\"sent\""));
    proxy.close();
    keyboard.write("\n{}\n".getBytes(UTF_8));
    keyboard.close();

    assertThat(run.ends(3).each("/status")).hasSize(2).last().isIn("not-sent", "unconfirmed");
  }
}
