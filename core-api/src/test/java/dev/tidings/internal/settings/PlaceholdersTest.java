package dev.tidings.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Retry;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.contracts.Contracts;
import dev.tidings.manifest.Manifest;
import dev.tidings.tooling.Declarations;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlaceholdersTest {
  private final Placeholders placeholders = Placeholders.of(Map.of(
      "a",
      "x",
      "quote",
      "it's \"so\"",
      "odd",
      "a.b*",
      "again",
      "${a}",
      "like",
      "5%\\!",
      "empty",
      "")::get);

  @Test
  void defaultsNestAndAValueIsNotResolvedAgain() {
    assertThat(placeholders.text("${a} ${b:y} ${b:} ${b:${c:${a}}} ${b:1:2} ${again} \\${a} $a"))
        .isEqualTo("x y  x 1:2 ${a} ${a} $a");
  }

  @Test
  void aValueStaysInItsWordUnlessItIsTheWholeTopic() {
    assertThat(placeholders.topic("c.${odd}.in-${a}${empty}.{id}"))
        .isEqualTo("c.a%2Eb%2A.in-x.{id}");
    assertThat(placeholders.topic("${topic:c.{id}.#}")).isEqualTo("c.{id}.#");
  }

  @Test
  void aValueInAFilterIsQuotedAsItsPlaceNeeds() {
    assertThat(
            placeholders.filter("a = 'o''${quote}' /* ' ${quote} */ AND \"${quote}\" = ${b:'y'}"))
        .isEqualTo("a = 'o''it''s \"so\"' /* '  */ AND \"it's \"\"so\"\"\" = 'y'");
    assertThat(placeholders.filter("a like '\\${x}\\_${like}%'"))
        .isEqualTo("a like '${x}\\\\_5\\%\\\\!%' ESCAPE '\\'");
    assertThat(placeholders.filter("a LIKE '${like}' ESCAPE '!'"))
        .isEqualTo("a LIKE '5!%\\!!' ESCAPE '!'");
  }

  @Test
  void aMalformedOneIsRefused() {
    assertThatThrownBy(() -> placeholders.text("a.${b"))
        .hasMessage("the placeholder at character 3 has no closing brace");
    assertThatThrownBy(() -> placeholders.text("${:b}")).hasMessageContaining("has no key");
  }

  @Test
  void systemPropertiesAndThenTheEnvironmentAreTheDefaultSource() {
    assertThat(Placeholders.system().text("${java.version} ${path}"))
        .isEqualTo(System.getProperty("java.version") + " " + System.getenv("PATH"));
  }

  @Subscriber(group = "${app.group}")
  @Retry(delays = "${app.delays}")
  static final class Somewhere {
    @Subscribe(topic = "orders.in-${app.region}.#", where = "total > ${app.least}")
    void on(String text) {}
  }

  @Test
  void aBuildThatLacksTheValuesDescribesAllThatTheyMayBe() {
    Manifest manifest =
        Declarations.describe("s", List.of(Somewhere.class), Contracts.of(Map.of()));

    assertThat(manifest.subscribes())
        .singleElement()
        .extracting(Manifest.Interest::topic)
        .isEqualTo("orders.*.#");
  }
}
