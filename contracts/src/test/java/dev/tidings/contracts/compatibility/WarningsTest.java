package dev.tidings.contracts.compatibility;

import static dev.tidings.contracts.compatibility.Schemas.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarningsTest {
  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
          {'requierd':['a']} | # | 'requierd' is not a keyword and is ignored; did you mean 'required'?
          {'properties':{'a':{'maxlength':3}}} | #/properties/a | 'maxlength' is not a keyword and is ignored; did you mean 'maxLength'?
          {'$defs':{'a':{'anyOf':[{'ref':'#'}]}}} | #/$defs/a/anyOf/0 | 'ref' is not a keyword and is ignored; did you mean '$ref'?
          {'format':'datetime'} | # | the format 'datetime' is not checked; did you mean 'date-time'?
          {'dependencies':{'a':['b']}} | # | 'dependencies' is not a keyword of 2020-12 and is ignored
          {'nullable':true} | # | 'nullable' is not a JSON Schema keyword and allows no null; add "null" to 'type'
          {'$schema':'http://json-schema.org/draft-07/schema#','items':{'$ref':'#','minItems':1}} | #/items | draft-07 ignores 'minItems' beside '$ref'; put both in an 'allOf'
          """)
  void warnsOfAKeywordThatChecksNothing(String schema, String pointer, String message) {
    assertThat(warnings(schema)).containsExactly(new Warning("order/1.0.json" + pointer, message));
  }

  @Test
  void leavesNamesValuesAndExtensionsAlone() {
    assertThat(warnings("""
                {'properties':{'requierd':{'format':'int64','example':1,'unit':'kg'}},'x-type':1,
                 'javaType':'A','default':{'maxlength':1},'enum':[{'tpye':1}],'discriminator':{}}
                """)).isEmpty();
  }

  @Test
  void aWarningIsReportedWithAComparisonButFailsNothing() {
    Comparison comparison = Schemas.compare("{}", "{'minimun':1}");
    assertThat(comparison.warnings()).map(Warning::location).containsExactly("order/1.1.json#");
    assertThat(comparison.passes()).isTrue();
  }

  private static List<Warning> warnings(String schema) {
    return Compatibility.warnings(Schemas.load("1.0", json(schema)));
  }
}
