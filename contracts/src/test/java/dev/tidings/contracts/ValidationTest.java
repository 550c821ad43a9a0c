package dev.tidings.contracts;

import static dev.tidings.contracts.Schemas.json;
import static dev.tidings.contracts.Schemas.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The time limit only turns a stall into a failure. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ValidationTest {
  @Test
  void aViolationNamesThePathAndTheRuleInEnglish() {
    Locale usual = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      ContractSchema order = schema("""
          {'additionalProperties':false,'properties':{'status':{'enum':['NEW','PAID']},'note':{'maxLength':1},'odd name':false,
           'items':{'items':{'properties':{'sku':{'pattern':'^SKU'},'price':{'minimum':0.5}}}}}}""");
      List<Violation> violations = order.validateAsReader(
          json(
              "{'status':'PAYD','note':'a\\nb','odd name':1,'itmes':[],'items':[{'sku':'x','price':0.10}]}"));
      assertThat(violations)
          .map(Violation::value)
          .containsExactlyInAnyOrder("[]", "\"PAYD\"", "\"a\\nb\"", "1", "\"x\"", "0.10");
      assertThat(violations)
          .map(Violation::toString)
          .containsExactlyInAnyOrder(
              "$.itmes: is not a declared property; did you mean 'items'? (rule: additionalProperties)",
              "$.status: must be one of [\"NEW\",\"PAID\"] (rule: enum)",
              "$.note: must be at most 1 character long (rule: maxLength)",
              "$[\"odd name\"]: is not allowed (rule: false)",
              "$.items[0].sku: must match the pattern ^SKU (rule: pattern)",
              "$.items[0].price: must be at least 0.5 (rule: minimum)");
    } finally {
      Locale.setDefault(usual);
    }
  }

  @Test
  void theReportIsBounded() {
    ArrayNode items = JsonNodeFactory.instance.arrayNode();
    String text = "x".repeat(100_000);
    IntStream.range(0, 50_000).forEach(i -> items.addObject().put(text, text));
    for (String schema : List.of("{'items':{'type':'integer'}}", "{'items':{'properties':{}}}")) {
      assertThat(schema(schema).validateAsWriter(items))
          .hasSize(Violation.LIMIT)
          .allSatisfy(violation -> assertThat(violation.toString()).hasSizeLessThan(400));
    }
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      {'type':'integer'}                | 1.0                    | true
      {'$schema':'http://json-schema.org/draft-04/schema#','type':'integer'} | 1.0 | true
      {'format':'email'} | 'ada@corp.internal' | true
      {'format':'email'} | 'ada@corp..internal' | false
      {'type':'integer'}                | 1e999999999            | true
      {'type':'integer'}                | 1e-999999999           | false
      {'type':'integer'}                | 1.00000000000000000001 | false
      {'type':'integer','maximum':10}   | 1e999999999            | false
      {'minimum':1e-999999999}          | 0                      | false
      {'maximum':9007199254740992}      | 9007199254740993       | false
      {'multipleOf':2}                  | 9007199254740993       | false
      {'multipleOf':0.01}               | 19.99                  | true
      {'multipleOf':0.01}               | 1e999999999            | true
      {'multipleOf':3}                  | 1e999999999            | false
      {'multipleOf':1e-999999999}       | 7                      | true
      {'enum':[{'a':[1]}]}              | {'a':[1.0]}            | true
      {'const':1}                       | 1e999999999            | false
      {'uniqueItems':true}              | [1e999999999,10e999999998] | false
      {'uniqueItems':true}              | {'a':1,'b':1}          | true
      {'maxLength':99999999999}         | 'abc'                  | true
      {'maxItems':1e999999999}          | [1]                    | true
      {'minProperties':4294967296}      | {}                     | false
      {'contains':{},'maxContains':4294967296} | [1]             | true
      """)
  void numbersAreExact(String schema, String value, boolean valid) {
    assertThat(schema(schema).root().accepts(json(value))).isEqualTo(valid);
  }

  @Test
  void numbersFromJavaCountAsTheirText() {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    SchemaNode tenths =
        schema("{'type':'number','multipleOf':0.1,'maximum':0.3}").root();
    assertThat(tenths.accepts(nodes.numberNode(0.3))).isTrue();
    assertThat(tenths.accepts(nodes.numberNode(0.3f))).isTrue();
    assertThat(tenths.accepts(nodes.numberNode(0.1 + 0.2))).isFalse();
    assertThat(schema("{'type':'number','minimum':0,'enum':[1]}")
            .validateAsReader(nodes.numberNode(Double.NaN)))
        .extracting(Violation::value)
        .contains("NaN");
  }

  static Stream<Object[]> patterns() {
    return Stream.of(
        new Object[] {"^abc$", "abc\n", false},
        new Object[] {"^a.c$", "a\u0085c", true},
        new Object[] {"^\\s$", "\u00a0", true},
        new Object[] {"^[\\S]$", "\u00a0", false},
        new Object[] {"^[[a&&]+$", "[&a", true},
        new Object[] {"^[^]$", "\n", true},
        new Object[] {"^{id}$", "{id}", true},
        new Object[] {"^[\\w-.]+$", "a-.", true},
        new Object[] {"^(?<first_one>a)\\k<first_one>$", "aa", true},
        new Object[] {"^\\p{Script=Greek}\\u{1F600}\\uD83D\\uDE00$", "λ😀😀", true},
        new Object[] {"\\bcaf\\b", "café", true},
        new Object[] {"^\\cJ[\\b\\0\\x41-\\u0043]+$", "\n\b\0B", true},
        new Object[] {"^(a)\\1{2}$", "aaa", true},
        new Object[] {"(?i)\\Aab++(?>c)\\z", "ABbC", true},
        new Object[] {"(?i)^([\\S]|-)*$", "ab".repeat(20_000), true},
        new Object[] {"^(a|b)*$", "ab".repeat(100_000), true},
        new Object[] {"^(a|b)*$", "ab".repeat(100_000) + "\n", false},
        new Object[] {"^(?!b)(a|b)*$", "ab".repeat(60_000), true},
        new Object[] {"^(.*a){20}$", "a".repeat(60) + "!", false},
        new Object[] {"^(\\S+\\s?){1,50}$", "a".repeat(5_000) + "  ", false},
        new Object[] {"a+b", "a".repeat(300_000), false});
  }

  @Test
  void aMalformedPatternIsRefusedWithTheReason() {
    Map.of(
            "(a",
            "Unclosed group",
            "a)",
            "Unmatched closing ')'",
            "[a",
            "Unclosed character class",
            "[a-\\d]",
            "Illegal character range",
            "[z-a]",
            "Illegal character range",
            "*",
            "Dangling meta character",
            "\\h",
            "ECMA-262 has no \\h",
            "\\k<a>",
            "the name of an earlier group",
            "(".repeat(5_000) + ")".repeat(5_000),
            "nested more than 250 deep")
        .forEach((pattern, reason) -> assertThatThrownBy(() -> schema(
                JsonNodeFactory.instance.objectNode().put("pattern", pattern).toString()))
            .hasMessageContaining(reason));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("patterns")
  void patternsFollowEcmaAndNeverStall(String pattern, String text, boolean valid) {
    ContractSchema schema =
        schema(JsonNodeFactory.instance.objectNode().put("pattern", pattern).toString());
    assertThat(schema.validateAsReader(JsonNodeFactory.instance.stringNode(text)))
        .extracting(Violation::rule)
        .isEqualTo(valid ? List.of() : List.of("pattern"));
  }

  @Test
  void branchesThatShareAReferenceDoNotDoubleTheWorkOnAScalar() {
    StringBuilder levels = new StringBuilder("'d60':{'type':'string'}");
    for (int i = 0; i < 60; i++) {
      levels.append(",'d%d':{'oneOf':[{'$ref':'#/$defs/d%d'},{'not':{'$ref':'#/$defs/d%2$d'}}]}"
          .formatted(i, i + 1));
    }
    assertThat(schema("{'$ref':'#/$defs/d0','$defs':{" + levels + "}}").validateAsReader(json("7")))
        .isEmpty();
  }

  @Test
  void aPatternThatCannotBeDecidedRefusesTheMessageEvenUnderNot() {
    assertThat(schema("{'not':{'pattern':'^(?=a)(.*a){20}$'}}")
            .validateAsReader(json("'" + "a".repeat(60) + "!'")))
        .singleElement()
        .asString()
        .contains("takes too long", "rule: limit");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      date-time    | 2026-03-01T09:15:00.123456789Z | 2026-03-01T09:15:00
      date         | 2024-02-29                     | 2026-02-29
      time         | 09:15:00+01:00                 | 09:15
      duration     | PT1H5S                         | PT
      email        | kari@example.com               | kari
      email        | zoe@example.com                | zoë@example.com
      idn-hostname | Example.com                    | -a
      uri          | http://[::1]/                  | //
      hostname     | a.example.com                  | -a
      uuid         | 00000000-0000-0001-0000-000000000002 | 1-1-1-1-1
      uri          | urn:a                          | /a
      ipv4         | 127.0.0.1                      | 127.0.0.256
      json-pointer | /a#b/~0                        | /~2
      regex        | ^a$                            | (a
      """)
  void formatsAreAsserted(String format, String good, String bad) {
    SchemaNode schema = schema("{'format':'" + format + "'}").root();
    assertThat(schema.accepts(json("'" + good + "'"))).isTrue();
    assertThat(schema.accepts(json("'" + bad + "'"))).isFalse();
    assertThat(schema.accepts(json("'" + good.repeat(20_000) + "~(\\\\'"))).isFalse();
  }

  @Test
  void theTopLevelDomainCountsTowardsTheLengthOfAnEmail() {
    SchemaNode email = schema("{'format':'email'}").root();
    String start = "a".repeat(64) + "@" + ("b".repeat(60) + ".").repeat(4);
    assertThat(email.accepts(json("'" + start + "c".repeat(11) + "'"))).isTrue();
    assertThat(email.accepts(json("'" + start + "c".repeat(12) + "'"))).isFalse();
  }

  @Test
  void anUnknownFormatIsOnlyANote() {
    assertThat(Formats.check(Draft.DRAFT_7, "color")).isEmpty();
    assertThat(schema("{'format':'color'}").validateAsReader(json("'?'"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'unevaluatedProperties':false"})
  void branchesThatShareARecursivePropertyDoNotDoubleTheWorkAtEachLevel(String closed) {
    ContractSchema expression = schema("""
        {'oneOf':[{'required':['op'],'properties':{'arg':{'$ref':'#'},'op':{'const':'neg'}}},
                  {'required':['op'],'properties':{'arg':{'$ref':'#'},'op':{'const':'abs'}}}]%s}""".formatted(closed));
    String nest = "{'op':'abs','arg':".repeat(40) + "{'op':'%s'}" + "}".repeat(40);
    assertThat(expression.validateAsWriter(json(nest.formatted("neg")))).isEmpty();
    assertThat(expression.validateAsReader(json(nest.formatted("sqrt"))))
        .isNotEmpty()
        .extracting(Violation::rule)
        .doesNotContain("limit");
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "'\"x\"', 1"})
  void manyCheapItemsAtEachLevelDoNotHideTheRepeatedWork(String last, int violations) {
    ContractSchema twice = schema("""
        {'allOf':[{'items':{'$ref':'#'}},{'items':{'$ref':'#'}}],'type':['array','integer']}""");
    String nest = ("[" + "1,".repeat(300)).repeat(60) + last + "]".repeat(60);
    assertThat(twice.validateAsReader(json(nest)))
        .hasSize(violations)
        .extracting(Violation::rule)
        .doesNotContain("limit");
  }

  @Test
  void workThatCannotBeRememberedIsRefusedByHowMuchIsRepeated() {
    ContractSchema twice = schema("""
        {'allOf':[{'items':{'$ref':'#'}},{'items':{'$ref':'#'}}],'$dynamicRef':'#any','$defs':{'any':{'$dynamicAnchor':'any'}}}""");
    String nest = "[".repeat(9) + "1,".repeat(3000) + "1" + "]".repeat(9);
    assertThat(twice.validateAsReader(json(nest)))
        .extracting(Violation::rule)
        .containsExactly("limit");
  }

  @Test
  void aRememberedViolationOfAValueThatOccursTwiceNamesTheRightPlace() {
    ContractSchema schema = schema("""
        {'properties':{'a':{'anyOf':[{'$ref':'#/$defs/costly'},{'type':'null'}]},'b':{'$ref':'#/$defs/costly'}},
         '$defs':{'text':{'type':'string'},'costly':{'allOf':[%s{}]}}}""".formatted("{'$ref':'#/$defs/text'},".repeat(20)));
    assertThat(schema.validateAsReader(json("{'a':null,'b':null}")))
        .extracting(Violation::path)
        .containsExactly("$.b");
  }

  @Test
  void aTreeThatContainsItselfIsRefused() {
    ObjectNode loop = JsonNodeFactory.instance.objectNode();
    loop.set("next", loop);
    assertThat(schema("{'properties':{'next':{'$ref':'#'}}}").validateAsWriter(loop))
        .extracting(Violation::rule)
        .containsOnly("limit");
  }
}
