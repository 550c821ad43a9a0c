package dev.tidings.contracts.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractSchema;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Hunts for a message that refutes a compatible verdict. Set -Dseeds for a longer hunt. */
class RandomPairsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 500);
  private static final int MESSAGES = 300;

  private final List<String> refuted = new ArrayList<>();
  private final List<String> unknown = new ArrayList<>();
  private int compatible;
  private int incompatible;
  private int rediscovered;

  @Test
  void noMessageRefutesACompatibleVerdict() {
    int pairs = 0;
    int undecided = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomSchemas random = new RandomSchemas(seed);
      List<JsonNode> pair = random.pair();
      ContractSchema old;
      ContractSchema next;
      try {
        old = Schemas.load("1.0", pair.get(0));
        next = Schemas.load("1.1", pair.get(1));
      } catch (ContractException e) {
        continue; // Such as a reference that loops in place.
      }
      int before = unknown.size();
      hunt(seed, old, next, random);
      hunt(seed, next, old, random);
      pairs++;
      undecided += unknown.size() > before ? 1 : 0;
    }
    System.out.printf(
        "%d pairs, %d with an unknown; verdicts: %d compatible, %d incompatible (%d also found by chance)%n",
        pairs, undecided, compatible, incompatible, rediscovered);
    if (Boolean.getBoolean("verbose")) {
      unknown.forEach(System.out::println);
    }

    assertThat(refuted).isEmpty();
    assertThat(pairs).isGreaterThan(SEEDS * 9 / 10);
    assertThat(undecided).as("%s", unknown).isLessThan(pairs / 20);
    // The hunt means something only if it can find the breaks that are known to be there.
    assertThat(incompatible).isGreaterThan(pairs / 5);
    assertThat(rediscovered).isGreaterThan(incompatible * 2 / 3);
  }

  /** A schema of one message turns each verdict into a question that the validator can answer. */
  @Test
  void verdictsOnOneMessageAgreeWithTheValidator() {
    int sendable = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomSchemas random = new RandomSchemas(seed);
      ContractSchema schema;
      try {
        schema = Schemas.load("1.0", random.pair().get(1));
      } catch (ContractException e) {
        continue;
      }
      JsonNode last = random.value(2);
      for (int i = 0; i < 6; i++) {
        JsonNode message = random.near(last);
        for (int tries = i * 5;
            tries > 0 && !(message.isContainer() && schema.root().accepts(message));
            tries--) {
          message = random.near(tries % 2 == 0 ? last : random.value(2));
        }
        last = schema.root().accepts(message) ? message : last;
        sendable += Schemas.agreesOn(schema, message, "seed " + seed) ? 1 : 0;
      }
    }
    assertThat(sendable).isGreaterThan(SEEDS);
  }

  private void hunt(int seed, ContractSchema writer, ContractSchema reader, RandomSchemas random) {
    Finding finding = Compatibility.canRead(writer, reader);
    String label = "seed %d: %s read by %s"
        .formatted(seed, writer.root().json(), reader.root().json());
    if (finding.verdict() == Verdict.UNKNOWN) {
      unknown.add(finding.reason() + "; " + label);
      return;
    }
    compatible += finding.isCompatible() ? 1 : 0;
    incompatible += finding.isCompatible() ? 0 : 1;
    List<JsonNode> sendable = new ArrayList<>();
    for (int i = 0; i < MESSAGES; i++) {
      JsonNode message =
          sendable.isEmpty() || i % 4 == 0 ? random.value(2) : random.near(random.pick(sendable));
      if (!writer.root().accepts(message) || !writer.validateAsWriter(message).isEmpty()) {
        continue;
      }
      if (!reader.root().accepts(message)) {
        if (finding.isCompatible()) {
          refuted.add(message + " refutes " + label);
        }
        rediscovered++;
        return;
      }
      if (message.isContainer() && !sendable.contains(message)) {
        sendable.add(message);
      }
    }
  }
}
