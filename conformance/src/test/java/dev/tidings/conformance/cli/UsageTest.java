package dev.tidings.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.cli.shell.Times;
import dev.tidings.tck.rig.Ports;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UsageTest {
  @Test
  void everyCommandHasHelp() {
    assertThat(Run.of("--help").exits(0).out()).contains("publish", "dead-letters", "Exit codes");
    for (String command : List.of(
        "broker",
        "publish",
        "tail",
        "validate",
        "check",
        "groups create",
        "groups forget",
        "groups status",
        "groups delete",
        "dead-letters list",
        "dead-letters show",
        "dead-letters redrive",
        "dead-letters discard",
        "replay",
        "channels",
        "registry serve",
        "registry export",
        "registry import",
        "registry audit",
        "register",
        "deprecate",
        "retire",
        "contracts",
        "who-uses",
        "can-deploy",
        "services list",
        "services report",
        "services remove",
        "asyncapi")) {
      assertThat(Run.of(command + " --help").exits(0).out())
          .contains("tidings " + command, "--json");
    }
  }

  @Test
  void completionKnowsEveryCommand() {
    assertThat(Run.of("completion").exits(0).out())
        .contains("complete -F", "dead-letters redrive", "--sunset");
  }

  @Test
  void aWrongCallAboutHistoryOrTheRegistryIsNamed() {
    Map.of(
            "replay a --again", "--into",
            "replay a --from 1h --to 2h", "not before",
            "replay a --contract a:1.0", "without a version",
            "channels a --history 7", "such as 250ms",
            "groups create g --topic a --topic b --print", "one channel",
            "contracts --registry=", "--registry is empty",
            "deprecate a:1.0", "--reason",
            "deprecate a:1.0 --reason r --sunset 31/12/2030", "not a date")
        .forEach((call, message) -> assertThat(Run.of(call).exits(2).err()).contains(message));
  }

  @Test
  void aWrongCallIsNamed() {
    Map.of(
            "pubish a", "did you mean",
            "groups", "status",
            "tail a.pub*", "'pub.*'",
            "tail a --timeout 5", "such as 250ms",
            "tail a --count 0", "above zero",
            "tail a --url amqp://127.0.0.1:1 --set conect.timeout=1s", "connect.timeout",
            "publish a --contract a", "NAME:VERSION",
            "publish a --url=", "--url is empty",
            "dead-letters list g --channel c --from yesterday", "not a time",
            "dead-letters discard g --channel c", "--all")
        .forEach((call, message) -> assertThat(Run.of(call).exits(2).err()).contains(message));
  }

  @Test
  void passwordsAreNeverShown() {
    String host = "@127.0.0.1:" + Ports.free();
    for (String scheme : List.of("amqp", "tcp")) {
      String url = scheme + "://ada:hunter2" + host;
      for (Run run : List.of(
          Run.of("tail a --set connect.timeout=300ms --url", url).exits(3),
          Run.of("tail a --ulr=" + url).exits(2),
          Run.of("tail a", url).exits(2),
          Run.of("tail", url).exits(2),
          Run.of("tail a --password hunter2").exits(2),
          Run.of("tail a --count broker.password=hunter2").exits(2))) {
        assertThat(run.err() + run.out()).startsWith("error: ").doesNotContain("hunter2");
      }
    }
  }

  @Test
  void timesAreReadAsPeopleTypeThem() {
    Instant now = Instant.parse("2030-01-31T12:00:00Z");

    for (String text : List.of(
        "2h",
        "2h ago",
        "120m",
        "2030-01-31T10:00:00Z",
        "2030-01-31 10:00",
        "2030-01-31t11:00+01:00")) {
      assertThat(Times.parse(text, now)).as(text).isEqualTo("2030-01-31T10:00:00Z");
    }
    assertThat(Times.parse("2030-01-31", now)).isEqualTo("2030-01-31T00:00:00Z");
    assertThatThrownBy(() -> Times.parse("01/02/2030", now)).hasMessageContaining("not a time");
  }
}
