package dev.tidings.contracts.compatibility;

import static dev.tidings.contracts.compatibility.Schemas.compare;
import static dev.tidings.contracts.compatibility.Schemas.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
  private static final String ORDER = """
      {'type':'object','required':['orderId','email','lines'],'properties':{
        'orderId':{'type':'string','examples':['o-17']},
        'email':{'type':'string'},
        'note':{'type':'string'},
        'lines':{'type':'array','items':{'type':'object','required':['qty'],
          'properties':{'qty':{'type':'integer','maximum':%d}}}}}}
      """;

  @Test
  void readsLikeACompilerError() {
    assertThat(compare(ORDER.formatted(99), ORDER.formatted(999)).describe()).isEqualTo("""
            order 1.0 -> 1.1: fails (backward compatible, forward incompatible; mode full)
              error: $.lines[0].qty: maximum is 99 in 1.0 and 999 in 1.1
                breaks:  old readers (1.0) refuse messages from new writers (1.1)
                witness: {"orderId":"o-17","email":"ada@example.com","lines":[{"qty":100}]}
                way out: keep maximum as it was (a new optional field may have other \
            rules); or release it as 2.0; or, if readers are always upgraded first, set \
            compatibility=backward\
            """);
  }

  @Test
  void printsOneJsonObjectForAPair() {
    Comparison comparison = compare("{'enum':['a','b']}", "{'enum':['a']}");
    assertThat(Json.parse(comparison.toJson().toString())).isEqualTo(Json.parse("""
                {"contract":"order","old":"1.0","new":"1.1",
                 "backward":{"verdict":"incompatible","path":"$","witness":"b",
                   "reason":"\\"b\\" is allowed in 1.0 but not in 1.1, whose enum is [\\"a\\"]"},
                 "forward":{"verdict":"compatible","reason":"1.0 accepts all that 1.1 can send"},
                 "mode":"full","passes":false,"renames":[],"warnings":[]}
                """));
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
          {'properties':{'a':{}}} | {'required':['a']} | $.a | 'a' is required in 1.1 and optional in 1.0
          {'properties':{'b':{}}} | {'required':['a']} | $.a | 'a' is required in 1.1 and not declared in 1.0
          {'properties':{'a b':{'type':'string'}}} | {'properties':{'a b':{'type':'null'}}} | $["a b"] | type is "null" in 1.1 and "string" in 1.0
          {'properties':{'a':{}}} | {'additionalProperties':false} | $.a | 1.0 may send 'a', which 1.1 does not declare, and its additionalProperties is false
          {'properties':{'a':{}}} | {'unevaluatedProperties':false} | $.a | 1.0 may send 'a', which 1.1 does not declare, and its unevaluatedProperties is false
          {'properties':{'a':{},'b':{}}} | {'dependentRequired':{'a':['b']}} | $.b | when 'a' is present, 'b' is required in 1.1 and optional in 1.0
          {'type':'integer'} | {'if':{'minimum':1},'then':{'multipleOf':2}} | $ | when {"minimum":1} holds, multipleOf is 2 in 1.1 and not set in 1.0
          {'type':'integer'} | {'oneOf':[{'type':'integer'},{'type':'number'}]} | $ | 1.0 may send 1, which matches 2 branches of oneOf in 1.1
          {'properties':{'a':{}}} | {'properties':{'a':false}} | $.a | 1.0 may send a value here, and the schema for it is false in 1.1
          {'type':'string'} | {'not':{'const':'root'}} | $ | 1.0 may send "root", which 1.1 refuses by not: {"const":"root"}
          {'anyOf':[{'type':'string'},{'type':'null'}]} | {'type':'string'} | $ | 1.0 may send null, which 1.1 refuses by type: "string"
          {'type':'null'} | {'anyOf':[{'type':'integer'},{'type':'string'}]} | $ | 1.0 may send null, which matches no branch of anyOf in 1.1
          {'const':{'k':'b'}} | {'oneOf':[{'properties':{'k':{'const':'a'}}},{'properties':{'k':{'const':'b'}},'required':['n']}]} | $.n | 'n' is required in 1.1 and not declared in 1.0
          """)
  void saysWhereAndWhatChanged(String old, String next, String path, String reason) {
    Finding finding = compare(old, next).backward();
    assertThat(finding.path()).isEqualTo(path);
    assertThat(finding.reason()).isEqualTo(reason);
  }

  @Test
  void schemasWithoutVersionsAreToldApartByRole() {
    Comparison comparison = Compatibility.compare(
        Schemas.load("0.0", json("{'maxLength':3}")),
        Schemas.load("0.0", json("{'maxLength':2}")),
        ContractSettings.DEFAULT);
    assertThat(comparison.describe())
        .startsWith("order: fails")
        .contains(
            "maxLength is 2 in the reader and 3 in the writer",
            "new readers refuse messages from old writers");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
          {'pattern':'^(a+)-\\\\1$'} | {'pattern':'^(a+)-\\\\1{1}$'} | pattern
          {'type':'integer','maximum':5} | {'maximum':1e5000} | maximum
          {'items':{'type':'string'}} | {'$dynamicAnchor':'n','$ref':'list','$defs':{'l':{'$id':'list','$dynamicAnchor':'n','items':{'$dynamicRef':'#n'}}}} | $dynamicRef
          """)
  void whatCannotBeDecidedIsUnknownAndBlocks(String old, String next, String keyword) {
    Comparison comparison = compare(old, next, "compatibility=backward");
    assertThat(comparison.backward().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(comparison.backward().reason()).contains(keyword);
    assertThat(comparison.passes()).isFalse();
    assertThat(comparison.describe()).contains("error: undecided", "may refuse");
  }
}
