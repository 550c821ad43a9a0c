package dev.tidings.internal.filter;

import static dev.tidings.internal.filter.Filters.ORDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tidings.contracts.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterMistakeTest {
  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      totl > 1                  | 1  | the payload has no field 'totl'; did you mean 'total'?
      Total > 1                 | 1  | did you mean 'total'?
      customer.teir.x = 'gold'  | 10 | customer has no field 'teir'; did you mean 'tier'?
      tier = 'gold'             | 1  | did you mean 'customer.tier'?
      source = 'shop'           | 1  | did you mean '$source'?
      customer.address IS NULL  | 10 | the choices are tier, like
      total.amount = 1          | 7  | total has no field 'amount'; its type is number
      lines.sku = 'A'           | 7  | it is an array
      in-stok                   | 1  | did you mean 'in-stock'?
      region = "EU"             | 10 | text goes in single quotes
      "customer.tier" = 'gold'  | 1  | a path goes without quotes
      region IN ("EU")          | 12 | text goes in plain single quotes
      region = ‘EU’             | 10 | text goes in plain single quotes
      customer.tier = 'Gold'    | 17 | 'Gold' matches no value of customer.tier; did you mean 'gold'?
      'iron' <> customer.tier   | 1  | the choices are gold, silver
      customer.tier IN ('gold', 'slver') | 27 | did you mean 'silver'?
      customer.tier LIKE 'p%'   | 20 | matches no value
      priority = 4              | 12 | the choices are 1, 2, 3
      total = '5'               | 9  | total is a number, and '5' is text
      region = total            | 10 | region is text, and total is a number
      labels.team = 1           | 15 | labels.team is text
      customer = 'x'            | 12 | customer is an object
      total IN (1, 'two')       | 14 | 'two' is text
      region > 'A'              | 1  | > needs a number, but region is text
      total BETWEEN 1 AND 'z'   | 21 | BETWEEN needs a number
      total LIKE '1%'           | 1  | LIKE needs text, but total is a number
      total + region > 1        | 9  | + needs a number
      total                     | 1  | expected a condition, but total is a number
      $header.count > 5         | 1  | $header.count is text
      $version = '1'            | 12 | not a version
      $version = 1.2            | 12 | $version is text
      $tpoic = 'a'              | 1  | did you mean '$topic'?
      $header = 'a'             | 1  | $header needs a name
      region = NULL             | 10 | IS NULL
      total == 1                | 7  | write = for ==
      total != 1                | 7  | write <> for !=
      paid && paid              | 6  | write AND for &&
      !paid                     | 1  | write NOT for !
      in = 'x'                  | 1  | a field of that name is written "in"
      id = 010                  | 6  | could be octal
      id = 1e99999999999        | 6  | exponent
      total >                   | 8  | expected a field or a value but found the end
      paid AND                  | 9  | found the end
      total > 1 paid            | 11 | expected AND or OR but found paid
      1 < total < 5             | 11 | expected AND or OR but found <
      total BETWEEN * AND 5     | 15 | found *
      region IS 'x'             | 11 | expected NULL
      region IN ()              | 12 | found )
      region = 'EU              | 10 | this ' is never closed
      (paid                     | 1  | this ( is never closed
      paid)                     | 5  | this ) closes nothing
      customer. = 1             | 10 | expected a name after the dot
      region LIKE 'a' ESCAPE '' | 13 | must be one character
      region LIKE 'a!' ESCAPE '!' | 13 | must be followed by
      XPATH '/order'            | 1  | XPATH is not supported
      paid OR xquery '/order'   | 9  | xquery is not supported
      hyphenated_props:paid     | 1  | prefix hyphenated_props: is not supported
      convert_string_expressions:paid | 1 | is not supported
      """)
  void saysWhatAndWhere(String where, int place, String message) {
    assertThat(problems(where, ORDER))
        .singleElement(STRING)
        .startsWith("at character " + place + ": ")
        .contains(message);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      region = "EU"            | text goes in single quotes
      "EU" <> region           | text goes in single quotes
      "customer.tier" = 'gold' | leave out the quotes for a path
      order-id = 5             | write "order-id" for a field, or order - id to subtract
      time > '2026-01-01'      | > needs a number
      """)
  void refusesWhatWouldSilentlyNeverMatchWithoutASchema(String where, String message) {
    assertThat(problems(where, Shape.any())).singleElement(STRING).contains(message);
  }

  @Test
  void reportsEveryMistakeAtOnce() {
    assertThat(problems(
            "totl > 1 AND (region IN ('a' 'b') || paid = 1) AND total >> 2 AND customer.tier = 'gld'",
            ORDER))
        .containsExactly(
            "at character 1: the payload has no field 'totl'; did you mean 'total'?",
            "at character 30: expected ')' but found 'b'",
            "at character 35: write OR for ||",
            "at character 45: cannot compare these: paid is a boolean, and 1 is a number",
            "at character 59: expected a field or a value but found >",
            "at character 83: 'gld' matches no value of customer.tier; did you mean 'gold'?");
  }

  @Test
  void refusesWhatIsPastALimit() {
    assertRefused("paid" + " ".repeat(65_536), "longer than 65536 characters");
    assertRefused("(".repeat(30_000) + "a", "nested more than 100");
    assertRefused("NOT ".repeat(101) + "a", "nested more than 100");
    assertRefused("- ".repeat(30_000) + "a = 1", "nested more than 100");
    assertRefused("a.".repeat(30_000) + "a = 1", "at most 100 parts");
    assertRefused("a LIKE '" + "_".repeat(1001) + "'", "at most 1000 characters");
    assertRefused("a = " + "9".repeat(1001), "at most 1000 digits");
    assertThat(problems("x OR ".repeat(10_000) + "x", ORDER))
        .hasSize(51)
        .last(STRING)
        .contains("more mistakes");
  }

  private static void assertRefused(String where, String message) {
    assertThat(problems(where, Shape.any())).singleElement(STRING).contains(message);
  }

  private static List<String> problems(String where, Shape shape) {
    return assertThrows(FilterMistake.class, () -> Filter.compile(where, shape)).problems();
  }
}
