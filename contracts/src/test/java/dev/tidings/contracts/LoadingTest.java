package dev.tidings.contracts;

import static dev.tidings.contracts.Schemas.contracts;
import static dev.tidings.contracts.Schemas.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class LoadingTest {
  private static final ContractId ORDER = ContractId.parse("order:1.0");

  @Test
  void idsAndVersionsHaveOneSpelling() {
    assertThat(ContractId.parse("order.placed:1.2.0")).hasToString("order.placed:1.2");
    assertThat(Version.parse("1.10")).isGreaterThan(Version.parse("1.9.9"));
    for (String bad : List.of(
        "order",
        "order:1",
        "order:1.02",
        "order:99999999999.0",
        "../x:1.0",
        "a..b:1.0",
        ":1.0",
        "a.".repeat(50_000) + "a:1.0")) {
      assertThatThrownBy(() -> ContractId.parse(bad))
          .isExactlyInstanceOf(IllegalArgumentException.class);
    }
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      {'type':'strng'}                     | order/1.0.json:1:2: at #/type: not a valid 2020-12 schema: must be one of
      {'properties':{'a':{'required':true}}} | order/1.0.json:1:21: at #/properties/a/required: not a valid 2020-12 schema: must be of type array
      []                                   | order/1.0.json:1:1: at #: not a valid
      {'pattern':'(a'}                     | at #/pattern: '(a' is not a regular expression: Unclosed group
      {'patternProperties':{'[':{}}}       | at #/patternProperties: '[' is not a regular expression
      {'type':'string','type':'null'}      | order/1.0.json: duplicate key 'type' at line 1
      {'$ref':'#/$defs/adress','$defs':{'address':{}}} | at #/$ref: cannot resolve $ref "#/$defs/adress": no schema is there; did you mean 'address'?
      {'$ref':'#nowhere'}                  | no such anchor
      {'$ref':'#/%zz'}                     | cannot resolve
      {'$ref':'a^b'}                       | cannot resolve
      {'$ref':'../common/adress.json'}     | there is no file common/adress.json; did you mean 'common/address.json'?
      {'$ref':'../../secret.json'}         | it points outside the contracts
      {'$ref':'%2E%2E/%2E%2E/secret.json'} | it points outside the contracts
      {'$ref':'https://example.invalid/a'} | no readable contract file has this $id, and schemas are never fetched
      {'$ref':'file:///secret.json'}       | never fetched
      {'$ref':'#/x/a','x':{'a':{'type':5}}} | at #/x/a/type: not a valid
      {'$ref':'#'}                         | a $ref loop never reaches a property or an item
      {'$defs':{'a':{'anyOf':[{'$ref':'#/$defs/b'}]},'b':{'not':{'$ref':'#/$defs/a'}}}} | a $ref loop
      {'$defs':{'a':{'$id':'urn:a'},'b':{'$id':'urn:a','type':'null'}}} | the id 'urn:a' is already used at #/$defs/a
      {'$schema':'https://vendor.invalid/meta'} | or map it to one in meta-schemas.json
      {'$schema':5}                        | at #/$schema: not a valid
      """)
  void aMistakeIsReportedWithItsFileAndPlace(String schema, String message) {
    Contracts contracts =
        contracts("order/1.0.json", schema, "common/address.json", "{}", "sound/1.0.json", "{}");
    assertThatThrownBy(() -> contracts.get(ORDER))
        .isInstanceOf(ContractException.class)
        .hasMessageStartingWith("order/1.0.json")
        .hasMessageContaining(message);
    assertThat(contracts.problems()).singleElement().asString().contains(message);
    assertThat(contracts.find(ContractId.parse("sound:1.0"))).isPresent();
  }

  @Test
  void aMissingContractNamesWhatExists() {
    Contracts contracts = contracts(
        "order/1.0.json",
        "{}",
        "order/1.10.json",
        "{}",
        "order/1.2.json",
        "{}",
        "order/2.0-beta.json",
        "{}");
    assertThat(contracts.find(ContractId.parse("order:2.0"))).isEmpty();
    assertThatThrownBy(() -> contracts.get(ContractId.parse("order:2.0")))
        .hasMessageContainingAll(
            "its versions are [1.0, 1.2, 1.10]", "order/2.0-beta.json is not read");
    assertThatThrownBy(() -> contracts.get(ContractId.parse("ordre:1.0")))
        .hasMessageEndingWith("did you mean 'order'?");
  }

  @Test
  void twoFilesForOneVersionAreRefused() {
    Contracts contracts = contracts("order/1.0.json", "{}", "order/1.0.0.json", "{}");
    String message =
        "order/1.0.0.json and order/1.0.json are the same version, order:1.0; keep one";
    assertThatThrownBy(() -> contracts.find(ORDER)).hasMessage(message);
    assertThat(contracts.problems()).containsExactly(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.json", "v1.0.json", "V1.json", "1.0.JSON", "1.0.0.Json"})
  void aNameThatCanMeanOnlyOneVersionIsRead(String file) {
    assertThat(contracts("order/" + file, "{}").get(ORDER).file()).isEqualTo("order/" + file);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "order/1.1.schema.json",
        "order/1.1.yaml",
        "order/1.1.json.txt",
        "order/1_1.json",
        "1.1.json",
        "my order/1.1.json",
        "acme/order/1.1.json",
        "order/Contract.properties"
      })
  void aFileThatSeemsMeantButIsNotReadIsExplained(String path) {
    assertThat(contracts("order/1.0.json", "{}", path, "{}").problems())
        .singleElement()
        .asString()
        .startsWith(path + " is not read");
  }

  @Test
  void strayFilesAreIgnored() {
    Contracts contracts = contracts(
        "order/1.0.json",
        "\uFEFF{\r\n'$ref':'urn:a'}\r\n\r\n",
        "common/a.json",
        "{'$id':'urn:a'}",
        "common/a copy.json",
        "{'$id':'urn:a','type':'null'}",
        ".DS_Store",
        "?",
        "order/._1.0.json",
        "?",
        "README.md",
        "?",
        "order/1.0.json~",
        "?",
        "order/1.0.json.bak",
        "?",
        "order/1.0 - Copy.json",
        "?",
        "order/example.json",
        "{'type':'order'}",
        "order/examples/1.json",
        "[]",
        "__MACOSX/1.0.json",
        "?");
    assertThat(contracts.problems()).isEmpty();
    assertThat(contracts.names()).containsExactly("order");
    assertThat(contracts.versions("order")).containsExactly(ORDER.version());
  }

  @Test
  void sharedFilesAreFoundByPathOrIdAndTravelWithTheVersion() {
    Contracts contracts = contracts(
        "order/1.0.json",
            "{'$id':'https://acme.invalid/order','properties':{'to':{'$ref':'../common/address.json'},'sum':{'$ref':'money#/$defs/List<Sum>'}}}",
        "order/1.1.json", "{'$id':'https://acme.invalid/order'}",
        "common/address.json", "{'properties':{'country':{'$ref':'iso/3.0.json'}}}",
        "common/iso/3.0.json", "{'$schema':'https://vendor.invalid/meta#','const':'NO'}",
        "common/amounts.json",
            "{'$id':'https://acme.invalid/money','$defs':{'List<Sum>':{'type':'number'}}}",
        "meta-schemas.json", "{'https://vendor.invalid/meta':'draft-07'}");
    assertThat(contracts.problems()).isEmpty();
    Map<String, String> files = contracts.get(ORDER).files();
    assertThat(files).hasSize(5).doesNotContainKey("order/1.1.json");
    assertThat(Contracts.of(files)
            .get(ORDER)
            .validateAsReader(json("{'to':{'country':'SE'},'sum':''}")))
        .extracting(Violation::path)
        .containsExactly("$.to.country", "$.sum");
  }

  @Test
  void anIdThatTwoFilesHaveCannotBeReferredTo() {
    assertThat(contracts(
                "order/1.0.json",
                "{'$ref':'urn:a'}",
                "x/a.json",
                "{'$id':'urn:a'}",
                "x/b.json",
                "{'$id':'urn:a','type':'null'}")
            .problems())
        .singleElement()
        .asString()
        .endsWith("several files have this $id, so refer to one by its path: x/a.json, x/b.json");
  }

  @Test
  void settingsAreReadAsPeopleTypeThem() {
    Contracts contracts = contracts(
        "order/1.0.json",
        "{}",
        "order/contract.properties",
        "\uFEFF# note\r\nCompatibility = Backward \r\n\r\nversion-field: meta.version\r\naccepted-renames=a.b -> a.c, d->é,\r\naliases='Order,\u00a0OrderPlaced'");
    assertThat(contracts.settings("order"))
        .isEqualTo(new ContractSettings(
            Mode.BACKWARD,
            Optional.of("meta.version"),
            List.of("a.b->a.c", "d->é"),
            List.of("Order", "OrderPlaced")));
    assertThat(contracts.settings("other")).isEqualTo(ContractSettings.DEFAULT);
    assertThat(Stream.of("OrderPlaced", "order", "other").map(contracts::nameOf))
        .containsExactly("order", "order", "other");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'enum':['1.0']}", "{'type':'string','pattern':'^1[.]0$'}"})
  void aReaderTakesAnotherVersionInTheVersionFieldButAWriterDoesNot(String pin) {
    ContractSchema schema = contracts(
            "order/1.0.json",
            "{'properties':{'n':{'type':'integer'},'meta':{'required':['v'],'properties':{'v':"
                + pin + "}}}}",
            "order/contract.properties",
            "version-field=meta.v")
        .get(ORDER);
    JsonNode newer = json("{'meta':{'v':'1.1'}}");
    assertThat(schema.validateAsReader(newer)).isEmpty();
    assertThat(schema.validateAsWriter(newer))
        .extracting(Violation::path)
        .containsExactly("$.meta.v");
    assertThat(schema.validateAsReader(json("{'meta':{'v':'1.1'},'n':''}")))
        .extracting(Violation::path)
        .containsExactly("$.n");
    assertThat(schema.validateAsReader(json("{'meta':{'v':7}}"))).hasSize(1);
    assertThat(schema.validateAsReader(json("{'meta':{}}"))).hasSize(1);
  }

  @Test
  void everyMistakeInSettingsIsReported() {
    assertThat(contracts(
                "order/1.0.json",
                "{}",
                "order/contract.properties",
                "alias=A\ncompatibility=backwards\naccepted-renames=a\naliases=B\naliases=C")
            .problems())
        .map(problem -> problem.replace("order/contract.properties: ", ""))
        .containsExactly(
            "unknown key 'alias'; did you mean 'aliases'?",
            "aliases is set twice",
            "compatibility is 'backwards', not one of [full, backward, forward, none]; did you mean 'backward'?",
            "accepted-renames has 'a', not old.path->new.path");
    Contracts clash = contracts(
        "a/1.0.json",
        "{}",
        "a/contract.properties",
        "aliases=X",
        "b/1.0.json",
        "{}",
        "b/contract.properties",
        "aliases=X");
    assertThatThrownBy(() -> clash.nameOf("X")).hasMessage(clash.problems().get(0));
  }
}
