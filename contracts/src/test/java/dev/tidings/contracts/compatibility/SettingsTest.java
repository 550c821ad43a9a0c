package dev.tidings.contracts.compatibility;

import static dev.tidings.contracts.compatibility.Schemas.compare;
import static dev.tidings.contracts.compatibility.Schemas.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.Contracts;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final String PINNED = """
      {'type':'object','required':['meta'],'$defs':{'pin':{'enum':['%s']}},'properties':{
        'meta':{'type':'object','required':['version'],'properties':{'version':{'$ref':'#/$defs/pin'}}},
        %s}}
      """;

  @ParameterizedTest
  @CsvSource({"full,false,false", "backward,true,false", "forward,false,true", "none,true,true"})
  void theModeSaysWhichDirectionCounts(String mode, boolean widening, boolean narrowing) {
    String settings = "compatibility=" + mode;
    assertThat(compare("{'maximum':1}", "{'maximum':2}", settings).passes()).isEqualTo(widening);
    assertThat(compare("{'maximum':2}", "{'maximum':1}", settings).passes()).isEqualTo(narrowing);
  }

  @Test
  void aRemovedNameCannotReturnWithAnotherTypeUntilTheNextMajor() {
    List<Comparison> comparisons = Compatibility.check(Contracts.of(Map.of(
        "order/1.0.json", json("{'properties':{'id':{},'code':{'type':'string'}}}"),
        "order/1.2.json", json("{'properties':{'id':{}}}"),
        "order/1.10.json", json("{'properties':{'id':{},'code':{'type':'integer'}}}"),
        "order/2.0.json", json("{'type':'string'}"),
        "alone/1.0.json", "{}")));
    assertThat(comparisons)
        .map(each -> each.oldVersion() + " " + each.newVersion() + " " + each.passes())
        .containsExactly("1.0 1.2 true", "1.0 1.10 false", "1.2 1.10 true");
  }

  @Test
  void theVersionFieldHidesOnlyItself() {
    String old = PINNED.formatted("1.0", "'n':{'maximum':9}");
    String settings = "version-field=meta.version";
    assertThat(compare(old, PINNED.formatted("1.1", "'n':{'maximum':9}"))
            .backward()
            .path())
        .isEqualTo("$.meta.version");
    assertThat(
            compare(old, PINNED.formatted("1.1", "'n':{'maximum':9}"), settings).passes())
        .isTrue();

    Finding narrowed =
        compare(old, PINNED.formatted("1.1", "'n':{'maximum':5}"), settings).backward();
    assertThat(narrowed.path()).isEqualTo("$.n");
    assertThat(narrowed.witness().orElseThrow().at("/meta/version").stringValue())
        .isEqualTo("1.0");
  }

  @Test
  void aVersionFieldMayNotChangeItsType() {
    Comparison comparison = compare(
        "{'properties':{'v':{'const':'1'}}}",
        "{'properties':{'v':{'const':2}}}",
        "version-field=v");
    assertThat(comparison.backward().verdict()).isEqualTo(Verdict.INCOMPATIBLE);
  }

  @Test
  void aVersionFieldThatIsNotPinnedIsNotLeftOut() {
    Comparison comparison = compare(
        "{'properties':{'v':{'pattern':'^1'}}}",
        "{'properties':{'v':{'pattern':'^2'}}}",
        "version-field=v");
    assertThat(comparison.backward().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(comparison.backward().reason()).contains("version-field", "const or enum");
  }

  @Test
  void anotherUseOfTheVersionFieldsDefinitionStillCounts() {
    String other = "'since':{'$ref':'#/$defs/pin'}";
    assertThat(compare(
                PINNED.formatted("1.0", other),
                PINNED.formatted("1.1", other),
                "version-field=meta.version")
            .backward()
            .path())
        .isEqualTo("$.since");
  }

  @Test
  void aRenameKeepsItsVerdictButFailsUntilItIsAccepted() {
    String parcel = "{'properties':{'parcels':{'items':{'properties':{'%s':{'type':'number'}}}}}}";
    Comparison suspected = compare(parcel.formatted("weight"), parcel.formatted("weightKg"));
    assertThat(suspected.backward().isCompatible() && suspected.forward().isCompatible())
        .isTrue();
    assertThat(suspected.passes()).isFalse();
    assertThat(suspected.describe())
        .contains("add parcels.weight->parcels.weightKg to accepted-renames");

    for (String settings :
        List.of("accepted-renames=parcels.weight -> parcels.weightKg", "compatibility=none")) {
      assertThat(compare(parcel.formatted("weight"), parcel.formatted("weightKg"), settings)
              .passes())
          .isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
          'zip_code':S,'fax':S | 'zipCode':S,'nickname':{'type':'boolean'} | [zip_code->zipCode]
          'adress':S,'fax':S,'pager':S | 'address':S,'nickname':S | [adress->address]
          'zip':S | 'postcode':S | [zip->postcode]
          'city':S | 'address':{'properties':{'city':S}} | [city->address.city]
          'ship':{'properties':{'city':S}} | 'shipTo':{'properties':{'city':S}} | [ship->shipTo]
          'old':S,'next':{'$ref':'#'} | 'oldest':S,'next':{'$ref':'#'} | [old->oldest]
          'a':{'properties':{'x':S}} | 'other':{'properties':{'y':S}} | []
          'fax':S | 'age':{'type':'integer'} | []
          'fax':S | 'fax':S,'faxNumber':S | []
          'a':{'properties':{'id':S}},'b':{'properties':{}} | 'a':{'properties':{}},'b':{'properties':{'id':S}} | []
          """)
  void suspectsRenames(String old, String next, String renames) {
    assertThat(compare(object(old), object(next)).renames()).hasToString(renames);
  }

  private static String object(String properties) {
    return "{'properties':{" + properties.replace(":S", ":{'type':'string'}") + "}}";
  }
}
