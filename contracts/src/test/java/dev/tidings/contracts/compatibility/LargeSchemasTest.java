package dev.tidings.contracts.compatibility;

import static dev.tidings.contracts.compatibility.Schemas.compare;
import static dev.tidings.contracts.compatibility.Schemas.list;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** The budget counts steps, so these show without a clock that large schemas fit within it. */
class LargeSchemasTest {
  @Test
  void twoThousandPropertiesThatAllChange() {
    assertWidens(Schemas.wide(2_000, 10), Schemas.wide(2_000, 11));
  }

  @Test
  void aUnionOfManyVariants() {
    IntFunction<String> variant = i ->
        "{'type':'object','required':['type','data'],'properties':{'type':{'const':'t%d'},'data':{'properties':{'f%d':{'type':'string'}}}}}"
            .formatted(i, i);
    assertWidens(
        "{'oneOf':[" + list(100, variant) + "]}", "{'oneOf':[" + list(101, variant) + "]}");
  }

  @Test
  void aLongListOfConstants() {
    assertWidens(
        "{'enum':[" + list(5_000, i -> "'v" + i + "'") + "]}",
        "{'oneOf':[" + list(5_001, i -> "{'const':'v" + i + "'}") + "]}");
  }

  @Test
  void manyIndependentConditions() {
    IntFunction<String> schema = limit -> "{'type':'object','allOf':[%s]}"
        .formatted(list(
            60,
            i ->
                "{'if':{'properties':{'k%d':{'const':true}},'required':['k%d']},'then':{'properties':{'a%d':{'maximum':%d}},'required':['a%d']},'else':{'required':['b%d']}}"
                    .formatted(i, i, i, i % 5 == 0 ? limit : 1, i, i)));
    assertWidens(schema.apply(5), schema.apply(6));
  }

  @Test
  void manyDefinitionsThatReferToEachOther() {
    IntFunction<String> schema = limit -> "{'$ref':'#/$defs/d0','$defs':{%s}}"
        .formatted(list(
            600,
            i ->
                "'d%d':{'type':'object','properties':{'n':{'maximum':%d},'a':{'$ref':'#/$defs/d%d'},'b':{'items':{'$ref':'#/$defs/d%d'}}}}"
                    .formatted(i, i == 590 ? limit : 1, (i + 1) % 600, (i * 7 + 3) % 600)));
    Finding finding = assertWidens(schema.apply(5), schema.apply(6));
    assertThat(finding.path()).as("the shortest way there").hasSizeLessThan(60);
  }

  @Test
  void aSchemaBuiltToExplodeEndsAsUnknown() {
    Finding finding = compare(Schemas.pigeons(14), "{'type':'string'}").backward();
    assertThat(finding.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(finding.reason()).contains("budget", "oneOf");
  }

  @Test
  void aWitnessTooLargeToHoldEndsAsUnknown() {
    String huge = "{'type':'array','minItems':3000,'items':{'type':'string','minLength':1000000}}";
    assertThat(compare(huge, "{'type':'string'}").backward().verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aPatternWithAHugeAutomatonIsStillTried() {
    Finding finding =
        compare("{'type':'string'}", "{'pattern':'^[ab]*a[ab]{40}$'}").backward();
    assertThat(finding.verdict()).isEqualTo(Verdict.INCOMPATIBLE);
  }

  private static Finding assertWidens(String old, String next) {
    Comparison comparison = compare(old, next);
    assertThat(comparison.backward().verdict())
        .as(comparison.backward().reason())
        .isEqualTo(Verdict.COMPATIBLE);
    assertThat(comparison.forward().verdict())
        .as(comparison.forward().reason())
        .isEqualTo(Verdict.INCOMPATIBLE);
    return comparison.forward();
  }
}
