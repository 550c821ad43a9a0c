package dev.tidings.contracts.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Mode;
import dev.tidings.contracts.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The event schemas of the Eiffel community, each of which pins its version in an enum. */
@EnabledIfSystemProperty(named = "testdata.dir", matches = ".+")
class EiffelPairsTest {
  static List<Comparison> consecutivePairs(Path testData) {
    ContractSettings settings =
        new ContractSettings(Mode.FULL, Optional.of("meta.version"), List.of(), List.of());
    Contracts contracts = Contracts.inFolder(testData.resolve("eiffel/schemas"));
    List<Comparison> comparisons = new ArrayList<>();
    for (String name : contracts.names()) {
      List<Version> versions = contracts.versions(name);
      for (int i = 1; i < versions.size(); i++) {
        comparisons.add(Compatibility.compare(
            contracts.get(new ContractId(name, versions.get(i - 1))),
            contracts.get(new ContractId(name, versions.get(i))),
            settings));
      }
    }
    return comparisons;
  }

  @Test
  void everyPairIsDecidedOnItsRealDifferences() {
    List<Comparison> comparisons = consecutivePairs(Path.of(System.getProperty("testdata.dir")));
    assertThat(comparisons)
        .hasSize(198)
        .anyMatch(Comparison::passes)
        .anyMatch(each -> !each.passes());
    assertThat(comparisons)
        .flatMap(each -> List.of(each.backward(), each.forward()))
        .allSatisfy(finding -> {
          assertThat(finding.verdict()).as(finding.reason()).isNotEqualTo(Verdict.UNKNOWN);
          assertThat(finding.path()).isNotEqualTo("$.meta.version");
        });
  }
}
