package dev.tidings.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class JsonTest {
  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      ` `             | empty input, where a JSON value was expected
      {} {}           | more text after the end of the JSON value at line 1, column 4
      {"a":1,"a":2}   | duplicate key 'a' at line 1
      {"a":1,}        | Unexpected character ('}'
      {"a":[1         | Unexpected end-of-input
      [NaN]           | Non-standard token 'NaN' at line 1
      /* a */ 1       | Unexpected character ('/'
      1e99999999999   | at line 1
      """)
  void whatIsNotJsonIsRefusedInPlainWords(String text, String message) {
    assertThatThrownBy(() -> Json.parse(text.getBytes(UTF_8)))
        .isInstanceOf(Json.Malformed.class)
        .hasMessageContaining(message)
        .hasMessageNotContainingAny("`", "Feature", "Source", "\n");
  }

  @Test
  void onlyUtf8IsRead() {
    assertThat(Json.parse("\uFEFF\"Zoë 東京 😀\"".getBytes(UTF_8)).stringValue())
        .isEqualTo("Zoë 東京 😀");
    assertThatThrownBy(() -> Json.parse("\n\"Zoë\"".getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessage("not UTF-8: byte 0xEB at line 2, column 4");
    assertThatThrownBy(() -> Json.parse(new byte[] {'"', (byte) 0xC0, (byte) 0x80, '"'}))
        .isInstanceOf(Json.Malformed.class);
    assertThatThrownBy(() -> Json.parse("{}".getBytes(StandardCharsets.UTF_16LE)))
        .isInstanceOf(Json.Malformed.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "[10.50,0.0,12345678901234567890123,0.1234567890123456789012,1E+999999999]",
        "{\"b\":\"東京\",\"a\":null}"
      })
  void textComesBackUnchanged(String text) {
    assertThat(Json.write(Json.parse(text))).asString(UTF_8).isEqualTo(text);
  }

  @Test
  void halfASurrogatePairIsNotLost() {
    JsonNode text = Json.parse("\"a\\ud800b\"");
    assertThat(Json.parse(Json.write(text))).isEqualTo(text);
  }

  @Test
  void nestingIsLimitedBothWays() {
    String deepest = "[".repeat(Json.MAX_DEPTH) + "]".repeat(Json.MAX_DEPTH);
    assertThat(Json.write(Json.parse(deepest))).hasSize(deepest.length());
    assertThatThrownBy(() -> Json.parse("[" + deepest + "]"))
        .hasMessageStartingWith("nested more than 200 levels deep at line 1");
    assertThatThrownBy(() -> Json.write(Json.mapper().createArrayNode().add(Json.parse(deepest))))
        .hasMessage("nested more than 200 levels deep");
  }

  @Test
  void whatCouldNotBeReadIsNotWritten() {
    assertThatThrownBy(() -> Json.write(Json.mapper().createArrayNode().add(Double.NaN)))
        .hasMessage("NaN is not a JSON number");
    assertThatThrownBy(
            () -> Json.write(Json.mapper().createArrayNode().add(BigInteger.TEN.pow(2000))))
        .isInstanceOf(Json.Malformed.class);
    assertThatThrownBy(
            () -> Json.write(Json.mapper().createObjectNode().put("k".repeat(50_001), 1)))
        .isInstanceOf(Json.Malformed.class);
    String longest = "x".repeat(16 * 1024 * 1024);
    assertThat(Json.parse(Json.write(Json.mapper().stringNode(longest)))
            .stringValue()
            .length())
        .isEqualTo(longest.length());
    assertThatThrownBy(() -> Json.write(Json.mapper().stringNode(longest + "x")))
        .isInstanceOf(Json.Malformed.class);
  }
}
