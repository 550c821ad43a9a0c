package dev.tidings.internal.filter;

import static dev.tidings.internal.filter.Filters.METADATA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.Json;
import dev.tidings.contracts.Shape;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.JsonNodeFactory;

class FilterPropertiesTest {
  private final Random random = new Random(20_260_301);

  @Test
  void likeAgreesWithARegularExpression() {
    int matched = 0;
    for (int round = 0; round < 3000; round++) {
      // A shared start puts the wildcards on both sides of the 64th state.
      String start = "b".repeat(random.nextBoolean() ? 0 : 58 + random.nextInt(8));
      String pattern = start + draw(List.of("a", "😀", "%", "%", "_"), 6);
      String text = start + draw(List.of("a", "a", "😀", "\n"), 7);
      boolean expected =
          Pattern.matches("(?s)" + pattern.replace("%", ".*").replace("_", "."), text);

      Filter filter = Filter.compile("$payload LIKE '" + pattern + "'", Shape.any());

      assertThat(filter.matches(JsonNodeFactory.instance.stringNode(text), METADATA))
          .as("%s on %s", pattern, text)
          .isEqualTo(expected);
      matched += expected ? 1 : 0;
    }
    assertThat(matched).isBetween(300, 2700);
  }

  @Test
  void anyTextIsEitherRefusedOrEvaluated() {
    List<String> pieces = List.of(
        "total",
        "paid",
        "region",
        "customer",
        "customer.tier",
        "lines.0",
        "$version",
        "$header",
        "$payload",
        "1",
        "0",
        "'a'",
        "\"in\"",
        "TRUE",
        "NULL",
        " ",
        " ",
        " AND ",
        " OR ",
        " NOT ",
        " IS ",
        " IN ",
        " LIKE ",
        " BETWEEN ",
        " ESCAPE ",
        "(",
        ")",
        ",",
        ".",
        "=",
        "<>",
        ">",
        "-",
        "*",
        "/",
        "%",
        "'",
        "\"",
        "e",
        "😀");
    var payload = Json.parse(
        "{\"total\": 0, \"paid\": true, \"region\": \"a\", \"customer\": {}, \"lines\": [[]]}");
    int evaluated = 0;
    for (int round = 0; round < 20_000; round++) {
      String where = draw(pieces, 7);
      try {
        Filter filter = Filter.compile(where, round % 2 == 0 ? Shape.any() : Filters.ORDER);
        evaluated += filter.matches(payload, METADATA) ? 0 : 1;
      } catch (FilterMistake mistake) {
        assertThat(mistake.problems())
            .as(where)
            .isNotEmpty()
            .allMatch(problem -> problem.startsWith("at character"));
      }
    }
    assertThat(evaluated).isGreaterThan(100);
  }

  private String draw(List<String> pieces, int most) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(most + 1); left > 0; left--) {
      text.append(pieces.get(random.nextInt(pieces.size())));
    }
    return text.toString();
  }
}
