package dev.tidings.contracts;

import static dev.tidings.contracts.Schemas.json;
import static dev.tidings.contracts.Schemas.schema;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriterRuleTest {
  /**
   * Each message is valid for a reader; the last column lists the paths that a writer may not send.
   */
  @ParameterizedTest(name = "{0}")
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      declared             | {'properties':{'a':{}}} | {'a':1} |
      undeclared           | {'properties':{'a':{}}} | {'a':1,'b':1} | $.b
      no properties listed | {'properties':{}} | {'b':1} | $.b
      free-form            | {'type':'object'} | {'b':{'c':1}} |
      free-form inside     | {'properties':{'a':{}}} | {'a':{'x':1}} |
      required only        | {'properties':{'a':{}},'required':['b']} | {'b':1} |
      pattern              | {'properties':{},'patternProperties':{'^x-':{}}} | {'x-a':1,'y':1} | $.y
      pattern alone        | {'patternProperties':{'^x-':{}}} | {'y':1} |
      under a pattern      | {'patternProperties':{'^x':{'properties':{}}}} | {'x':{'b':1},'y':{'b':1}} | $.x.b
      opened               | {'properties':{'a':{}},'additionalProperties':true} | {'b':1} |
      opened elsewhere     | {'properties':{'a':{}},'allOf':[{'additionalProperties':{}}]} | {'b':1} |
      opened, unevaluated  | {'properties':{'a':{}},'unevaluatedProperties':true} | {'b':1} |
      map values           | {'additionalProperties':{'properties':{'a':{}}}} | {'k':{'a':1,'b':1}} | $.k.b
      closed outside only  | {'additionalProperties':false,'properties':{'a':{'properties':{}}}} | {'a':{'b':1}} | $.a.b
      unevaluated values   | {'allOf':[{'properties':{'a':{}}}],'unevaluatedProperties':{'properties':{}}} | {'a':{'b':1},'k':{'b':1}} | $.k.b
      ref                  | {'$ref':'#/$defs/x','properties':{'b':{}},'$defs':{'x':{'properties':{'a':{}}}}} | {'a':1,'b':1,'c':1} | $.c
      ref hides siblings   | {'$schema':'http://json-schema.org/draft-07/schema#','$ref':'#/definitions/x','properties':{'b':{}},'definitions':{'x':{'properties':{'a':{}}}}} | {'a':1,'b':1} | $.b
      unknown to the draft | {'$schema':'http://json-schema.org/draft-07/schema#','properties':{},'unevaluatedProperties':true} | {'b':1} | $.b
      recursion            | {'properties':{'next':{'$ref':'#'}}} | {'next':{'next':{'b':1}}} | $.next.next.b
      allOf                | {'allOf':[{'properties':{'a':{}}},{'properties':{'b':{}}}]} | {'a':1,'b':1,'c':1} | $.c
      allOf, merged below  | {'allOf':[{'properties':{'o':{'properties':{'a':{}}}}},{'properties':{'o':{'properties':{'b':{}}}}}]} | {'o':{'a':1,'b':1,'c':1}} | $.o.c
      anyOf, both match    | {'anyOf':[{'properties':{'a':{}}},{'properties':{'b':{}}}]} | {'a':1,'b':1} |
      anyOf, one fails     | {'anyOf':[{'properties':{'a':{}}},{'properties':{'b':{'type':'string'}}}]} | {'a':1,'b':1} | $.b
      oneOf                | {'oneOf':[{'properties':{'k':{'const':1},'a':{}}},{'properties':{'k':{'const':2},'b':{}}}]} | {'k':2,'a':1,'b':1} | $.a
      nested branches      | {'anyOf':[{'oneOf':[{'required':['z']},{'properties':{'a':{}}}]}]} | {'a':1,'b':1} | $.b
      if passes            | {'if':{'properties':{'k':{'const':1}}},'then':{'properties':{'a':{}}},'else':{'properties':{'b':{}}}} | {'k':1,'a':1,'b':1} | $.b
      if fails             | {'if':{'properties':{'k':{'const':1}}},'then':{'properties':{'a':{}}},'else':{'properties':{'b':{}}}} | {'k':2,'a':1,'b':1} | $.k $.a
      then without if      | {'then':{'properties':{}}} | {'a':1} |
      dependent, triggered | {'properties':{'a':{}},'dependentSchemas':{'a':{'properties':{'b':{}}}}} | {'a':1,'b':1} |
      dependent, not       | {'properties':{'a':{}},'dependentSchemas':{'a':{'properties':{'b':{}}}}} | {'b':1} | $.b
      dependencies         | {'$schema':'http://json-schema.org/draft-04/schema#','properties':{'a':{}},'dependencies':{'a':{'properties':{'b':{}}},'b':['a']}} | {'a':1,'b':1,'c':1} | $.c
      not declares nothing | {'properties':{},'not':{'properties':{'b':{'type':'string'}}}} | {'b':1} | $.b
      items                | {'items':{'properties':{'a':{}}}} | [{'a':1},{'b':1}] | $[1].b
      tuple                | {'prefixItems':[{'properties':{'a':{}}}],'items':{'properties':{'b':{}}}} | [{'b':1},{'b':1},{'a':1}] | $[0].b $[2].a
      old tuple            | {'$schema':'http://json-schema.org/draft-07/schema#','items':[{}],'additionalItems':{'properties':{}}} | [{'b':1},{'b':1}] | $[1].b
      contains only probes | {'contains':{'properties':{'a':{}}}} | [{'b':1}] |
      """)
  void aWriterSendsOnlyDeclaredProperties(
      String clause, String schema, String message, String paths) {
    ContractSchema contract = schema(schema);
    assertThat(contract.validateAsReader(json(message))).isEmpty();
    assertThat(contract.validateAsWriter(json(message)))
        .extracting(Violation::path)
        .containsExactly(paths == null ? new String[0] : paths.split(" ", -1));
  }

  @Test
  void aMisspeltPropertyIsReportedWithWhatItFailsToSupply() {
    assertThat(schema("{'required':['location'],'properties':{'location':{}}}")
            .validateAsWriter(json("{'loaction':'Oslo'}")))
        .map(Violation::toString)
        .containsExactly(
            "$.location: is required (rule: required)",
            "$.loaction: is not a declared property; did you mean 'location'? (rule: declared)");
  }
}
