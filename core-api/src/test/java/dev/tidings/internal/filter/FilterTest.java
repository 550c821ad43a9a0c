package dev.tidings.internal.filter;

import static dev.tidings.internal.filter.Filters.METADATA;
import static dev.tidings.internal.filter.Filters.ORDER;
import static dev.tidings.internal.filter.Filters.truth;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.contracts.Json;
import dev.tidings.contracts.Shape;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.JsonNodeFactory;

/** The time limit turns a stall into a failure. */
@Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
class FilterTest {
  private static final String AN_ORDER = """
      {"id": 9007199254740993, "total": 100.10, "discount": null, "region": "it's 5%_ off", "paid": true,
       "priority": 2, "in": "x", "in-stock": false, "größe": "😀", "a.b": "flat",
       "labels": {"team-name": "red"}, "lines": [{"sku": "A1"}], "customer": {"tier": "gold", "like": "tea"}}
      """;

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      customer.tier = 'gold' AND total > 100          | true
      customer.tier = 'silver' or Not paid            | false
      NOT total = 5                                   | true
      NOT total > 5 OR paid                           | true
      paid OR paid AND NOT paid                       | true
      (paid OR paid) AND NOT paid                     | false
      paid = tRuE And total Between 100 aNd 100.1     | true
      total not between 100 and 100.09                | true
      total = 100.1                                   | true
      total > 100.0999999999999999999                 | true
      total IN (7, 100.100, -1)                       | true
      id = 9007199254740993L                          | true
      id = 9007199254740992                           | false
      id < 18446744073709551617                       | true
      id = 0x20000000000001                           | true
      0.1 + 0.2 = 0.3                                 | true
      total * 3 = 300.3                               | true
      total-priority = 98.1                           | true
      total-1 = 99.1                                  | true
      1 + priority * 3 - 4 - 1 = 2                    | true
      -(1 + priority) * 2 = -6                        | true
      7 / priority = 3.5 AND 7 % priority = 1         | true
      total / 0 = 1                                   | unknown
      total < 1.5E2 AND total > .5 AND total > 5.     | true
      region = 'it''s 5%_ off'                        | true
      region LIKE 'it_s %off'                         | true
      region LIKE 'IT%'                               | false
      region LIKE '%5!%!_ off' ESCAPE '!'             | true
      region NOT LIKE '%!%!%%' ESCAPE '!'             | true
      region LIKE '.*'                                | false
      größe LIKE '_'                                  | true
      customer.tier NOT IN ('silver')                 | true
      "in" = 'x' AND customer.like = 'tea'            | true
      NOT in-stock AND "in-stock" = FALSE             | true
      "a.b" = 'flat'                                  | true
      labels."team-name" = 'red'                      | true
      lines.0.sku = 'A1' AND lines.1.sku IS NULL      | true
      customer IS NOT NULL AND discount IS NULL       | true
      paid /* a note */ AND paid -- AND NOT paid      | true
      $type = 'order.placed' AND $source = 'shop'     | true
      $topic LIKE 'orders.%'                          | true
      $version = '1.2' AND $version IN ('1.2.0')      | true
      $version = '1.20'                               | false
      $header.x-trace-id = 't1'                       | true
      $header.in = 'yes' AND $header."two words" = '2' | true
      $header.app.tenant = 'acme'                     | true
      $header.absent <> 'x'                           | unknown
      """)
  void evaluates(String where, String expected) {
    assertThat(truth(where, ORDER, AN_ORDER)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      a = b                  | unknown
      a <> b                 | unknown
      a = a                  | unknown
      a <> one               | unknown
      one <> a               | unknown
      one > a                | unknown
      a                      | unknown
      a.deep.er = 1          | unknown
      a + 1 = 1              | unknown
      a IN ('x')             | unknown
      a NOT IN (1)           | unknown
      a NOT LIKE '%'         | unknown
      a BETWEEN 0 AND 2      | unknown
      one BETWEEN a AND 2    | unknown
      one BETWEEN a AND 0    | false
      one NOT BETWEEN 2 AND a | true
      a IS NULL              | true
      a IS NOT NULL          | false
      one IS NULL            | false
      a = 1 OR one = 1       | true
      a = 1 OR one = 2       | unknown
      a = 1 AND one = 1      | unknown
      a = 1 AND one = 2      | false
      """)
  void missingAndNullAreUnknown(String where, String expected) {
    assertThat(truth(where, Shape.any(), "{\"one\": 1}")).isEqualTo(expected);
    assertThat(truth(where, Shape.any(), "{\"one\": 1, \"a\": null, \"b\": null}"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(textBlock = """
      yes, yes, true,    true
      yes, no,  false,   true
      yes, nil, unknown, true
      no,  no,  false,   false
      no,  nil, false,   unknown
      nil, nil, unknown, unknown
      """)
  void andAndOrHaveThreeValues(String a, String b, String and, String or) {
    String payload = "{\"yes\": true, \"no\": false}";
    assertThat(truth(a + " AND " + b, Shape.any(), payload)).isEqualTo(and);
    assertThat(truth(b + " AND " + a, Shape.any(), payload)).isEqualTo(and);
    assertThat(truth(a + " OR " + b, Shape.any(), payload)).isEqualTo(or);
    assertThat(truth(b + " OR " + a, Shape.any(), payload)).isEqualTo(or);
  }

  @ParameterizedTest
  @CsvSource({
    "<, true, false, false",
    "<=, true, true, false",
    ">, false, false, true",
    ">=, false, true, true"
  })
  void ordersNumbers(String operator, String below, String same, String above) {
    String where = "n " + operator + " 2";
    assertThat(truth(where, Shape.any(), "{\"n\": 1.9}")).isEqualTo(below);
    assertThat(truth(where, Shape.any(), "{\"n\": 2.0}")).isEqualTo(same);
    assertThat(truth(where, Shape.any(), "{\"n\": 2.1}")).isEqualTo(above);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      text = 7         | false
      text <> 7        | true
      text IN (7, '7') | true
      text > 5         | unknown
      text > text      | unknown
      text             | unknown
      text.length = 1  | unknown
      number LIKE '7'  | unknown
      list = 7         | false
      list = object    | unknown
      list IS NULL     | false
      """)
  void valuesAreNeverConverted(String where, String expected) {
    assertThat(truth(
            where, Shape.any(), "{\"text\": \"7\", \"number\": 7, \"list\": [7], \"object\": {}}"))
        .isEqualTo(expected);
  }

  @Test
  void readsAPayloadThatIsText() {
    assertThat(truth("$payload LIKE 'ERROR%'", Shape.any(), "\"ERROR: disk\"")).isEqualTo("true");
  }

  @Test
  void knowsWhetherItReadsThePayload() {
    Filter metadataOnly = Filter.compile("$topic = 'orders.eu' AND $header.in IS NOT NULL", ORDER);

    assertThat(metadataOnly.readsPayload()).isFalse();
    assertThat(metadataOnly.matches(null, METADATA)).isTrue();
    assertThat(Filter.compile("$topic = region", ORDER).readsPayload()).isTrue();
  }

  @Test
  void aVersionMayArriveWithAPatchOfZero() {
    Filter filter = Filter.compile("$version = '1.0'", ORDER);

    assertThat(filter.matches(null, new Filters.Attributes(null, "1.0.0", null, null, Map.of())))
        .isTrue();
    assertThat(filter.matches(null, new Filters.Attributes(null, "1.0", null, null, Map.of())))
        .isTrue();
    assertThat(filter.matches(null, new Filters.Attributes(null, null, null, null, Map.of())))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "\uFEFFpaid\r\n\tAND\u00A0total>1\r\n"})
  void spaceOfAnyKindIsIgnored(String where) {
    assertThat(Filter.compile(where, ORDER).matches(Json.parse(AN_ORDER), METADATA))
        .isTrue();
  }

  @Test
  void likeDoesNotStallOnLongText() {
    var payload = JsonNodeFactory.instance.objectNode().put("a", "a".repeat(2_000_000));

    assertThat(Filter.compile("a LIKE '" + "%a".repeat(499) + "%b'", Shape.any())
            .matches(payload, METADATA))
        .isFalse();
    assertThat(Filter.compile("a LIKE '%" + "a_".repeat(499) + "'", Shape.any())
            .matches(payload, METADATA))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"+", "-", "*", "/", "%"})
  void extremeNumbersDoNotStall(String operator) {
    String[] extremes = {"1e999999999", "1e-999999999", "0e999999999", "0e-999999999", "7", "-3.5"};
    for (String a : extremes) {
      for (String b : extremes) {
        String json = "{\"a\": " + a + ", \"b\": " + b + "}";
        assertThat(truth("a " + operator + " b " + operator + " b = 12345", Shape.any(), json))
            .isIn("false", "unknown");
      }
    }
  }

  @Test
  void aNumberThatIsNotFiniteIsUnknown() {
    var payload = JsonNodeFactory.instance
        .objectNode()
        .put("a", Double.NaN)
        .put("b", Double.POSITIVE_INFINITY);

    assertThat(Filter.compile("a > 0 OR a <= 0 OR b > 0", Shape.any()).matches(payload, METADATA))
        .isFalse();
  }

  @Test
  void longFiltersWork() {
    String choices = IntStream.range(0, 5000).mapToObj(i -> "id=" + i).collect(joining(" OR "));

    assertThat(truth(choices, ORDER, "{\"id\": 4999}")).isEqualTo("true");
    assertThat(truth("id" + "+1".repeat(30_000) + " = 30001", ORDER, "{\"id\": 1}"))
        .isEqualTo("true");
    assertThat(truth("(".repeat(98) + "paid" + ")".repeat(98), ORDER, AN_ORDER)).isEqualTo("true");
    assertThat(
            truth(" ".repeat(30_000) + "region = '" + "''".repeat(15_000) + "'", ORDER, AN_ORDER))
        .isEqualTo("false");
  }

  @Test
  void theseTestsRunWithoutNettyAndBeanutils() {
    assertThatThrownBy(() -> Class.forName("io.netty.buffer.ByteBuf"))
        .isInstanceOf(ClassNotFoundException.class);
    assertThatThrownBy(() -> Class.forName("org.apache.commons.beanutils.BeanUtils"))
        .isInstanceOf(ClassNotFoundException.class);
  }
}
