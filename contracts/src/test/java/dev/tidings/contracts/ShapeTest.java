package dev.tidings.contracts;

import static dev.tidings.contracts.Schemas.json;
import static dev.tidings.contracts.Schemas.schema;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      {}                                                      | anything
      false                                                   | nothing
      {'type':['null','integer','number']}                    | number or null
      {'allOf':[{'type':'number'},{'type':['integer','string']}]} | integer
      {'anyOf':[{'$ref':'#/$defs/s'},{'type':'null'}],'$defs':{'s':{'type':'string'}}} | string or null
      {'enum':[1,'a']}                                        | integer or string
      """)
  void typesAreMerged(String schema, String types) {
    assertThat(schema(schema).shape()).hasToString(types);
  }

  @Test
  void branchesAddPropertiesAndOnlyWhatAllRequireIsRequired() {
    Shape payment = schema("""
        {'required':['id'],'properties':{'id':{'type':'string','description':'The id','format':'uuid'}},
         'oneOf':[{'required':['kind','digits'],'properties':{'kind':{'const':'card'},'digits':{'type':'integer'}}},
                  {'required':['kind'],'properties':{'kind':{'const':'cash'}}},{'type':'null'}],
         'if':{'properties':{'kind':{'const':'card'}}},'then':{'properties':{'id':{'const':'x'}}}}""").shape();
    assertThat(payment.properties().keySet()).containsExactly("id", "kind", "digits");
    assertThat(payment.required()).containsExactly("id", "kind");
    assertThat(payment.properties().get("kind").values())
        .contains(List.of(json("'card'"), json("'cash'")));
    assertThat(payment.properties().get("digits").types()).containsExactly(JsonType.INTEGER);
    assertThat(payment.properties().get("id").values()).isEmpty();
    assertThat(payment.properties().get("id").format()).contains("uuid");
    assertThat(payment.properties().get("id").description()).contains("The id");
    assertThat(payment.property("other")).isEmpty();
    assertThat(payment.where("kind", "card").required()).containsExactly("id", "kind", "digits");
    assertThat(payment.where("kind", "cash").property("digits")).isEmpty();
  }

  @Test
  void mapsAndFreeFormObjectsTakeAnyKey() {
    assertThat(schema("{'additionalProperties':{'type':'integer'}}")
            .shape()
            .property("k")
            .orElseThrow())
        .hasToString("integer");
    assertThat(schema("{'type':'object'}").shape().property("k")).contains(Shape.any());
    assertThat(schema("{'additionalProperties':false}").shape().property("k")).isEmpty();
    assertThat(schema("{'type':'string'}").shape().property("k")).isEmpty();
    Shape patterned = schema("{'properties':{},'patternProperties':{'^x-':{'type':'string'}}}")
        .shape();
    assertThat(patterned.property("x-a")).isPresent();
    assertThat(patterned.property("a")).isEmpty();
  }

  @Test
  void aRecursiveShapeComesBackToItself() {
    Shape child = schema("{'type':'object','properties':{'children':{'items':{'$ref':'#'}}}}")
        .shape()
        .properties()
        .get("children")
        .items();
    assertThat(child.properties().get("children").items()).isEqualTo(child).hasToString("object");
  }

  @Test
  void aDynamicReferenceHasATargetOnlyIfNothingCanOverrideIt() {
    String text = """
        {'$dynamicAnchor':'%s','$ref':'list',
         '$defs':{'l':{'$id':'list','$dynamicAnchor':'a','items':{'$dynamicRef':'#a'}}}}""";
    assertThat(schema(text.formatted("b")).root().child("$defs", "l", "items").dynamicRef())
        .isPresent();
    assertThat(schema(text.formatted("a")).root().child("$defs", "l", "items").dynamicRef())
        .isEmpty();
  }

  @Test
  void nodesKnowTheirPlaceAndTheirTarget() {
    SchemaNode root = schema(
            "{'allOf':[{'$ref':'#/$defs/a~1b'}],'$defs':{'a/b':{'type':'string'}}}")
        .root();
    assertThat(root.child("allOf").child("0").ref()).contains(root.child("$defs", "a/b"));
    assertThat(root.child("$defs", "a/b").location()).isEqualTo("test/1.0.json#/$defs/a~1b");
    assertThat(root.child("allOf", "0").accepts(json("1"))).isFalse();
  }
}
