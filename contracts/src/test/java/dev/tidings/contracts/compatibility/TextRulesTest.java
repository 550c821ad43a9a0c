package dev.tidings.contracts.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.Draft;
import dev.tidings.contracts.Formats;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.SchemaNode;
import dev.tidings.contracts.compatibility.Formula.Junction;
import dev.tidings.contracts.compatibility.Formula.Literal;
import dev.tidings.contracts.compatibility.TextRule.Bounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.StringNode;

/** The automata stand in for the validator in proofs, so they have to agree with it. */
class TextRulesTest {
  private static final int ROUNDS = Integer.getInteger("seeds", 500);
  private static final List<String> ATOMS = List.of(
      "a",
      "b",
      "-",
      ".",
      "\\d",
      "\\W",
      "\\s",
      "\\S",
      "[ab]",
      "[^a]",
      "[\\w-.]",
      "[a-]",
      "\\.",
      "\\n",
      "\\x61",
      "\\u00e9",
      "[^]",
      "[]",
      "{",
      "[\\u0080-\\uffff]");
  private static final List<String> ASSERTIONS = List.of("^", "$", "^", "$", "\\b", "(?<!a)");
  private static final List<String> COUNTS =
      List.of("", "", "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}", "+?");
  private static final int[] CHARACTERS = "aab1-. \né{😀".codePoints().toArray();
  private static final int[] NOISE =
      "aZT0169:-+./@%#?[]\"\\ \t\n~_,(é😀{".codePoints().toArray();

  private final Random random = new Random(1);
  private final Budget budget = new Budget(Long.MAX_VALUE);

  @Test
  void randomPatternsBoundWhatTheValidatorAccepts() {
    int exact = 0;
    for (int i = 0; i < ROUNDS; i++) {
      String pattern = i == 0 ? "^\\p{L}\\P{Ll}?$" : pattern(2);
      SchemaNode schema = Schemas.load(
              "1.0", Json.mapper().createObjectNode().put("pattern", pattern))
          .root();
      Bounds bounds = Patterns.bounds(pattern, budget);
      exact += bounds.inner().equals(bounds.outer()) ? 1 : 0;
      for (int j = 0; j < 60; j++) {
        StringBuilder text = new StringBuilder();
        random
            .ints(random.nextInt(5), 0, CHARACTERS.length)
            .forEach(at -> text.appendCodePoint(CHARACTERS[at]));
        boolean accepted = schema.accepts(StringNode.valueOf(text.toString()));
        assertThat((accepted ? bounds.outer() : bounds.inner()).contains(text.toString()))
            .as("%s on '%s'", pattern, text)
            .isEqualTo(accepted);
      }
    }
    assertThat(exact).isGreaterThan(ROUNDS / 2);
  }

  private String pattern(int depth) {
    StringBuilder pattern = new StringBuilder();
    for (int terms = 1 + random.nextInt(3); terms > 0; terms--) {
      switch (random.nextInt(depth > 0 ? 9 : 6)) {
        case 0 -> pattern.append(pick(ASSERTIONS));
        case 6 ->
          pattern.append(pick(List.of("(?=", "(?!"))).append(pattern(depth - 1)).append(')');
        case 7 -> pattern.append("(?:").append(pattern(depth - 1)).append(')').append(pick(COUNTS));
        case 8 ->
          pattern
              .append('(')
              .append(pattern(depth - 1))
              .append('|')
              .append(pattern(depth - 1))
              .append(')');
        default -> pattern.append(pick(ATOMS)).append(pick(COUNTS));
      }
    }
    return pattern.toString();
  }

  static List<String> formats() {
    return FormatRules.names();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aFormatHoldsWhatTheValidatorAccepts(String format) {
    Logic logic = new Logic(budget);
    Formula formula = FormatRules.formula(format, logic);
    Predicate<String> validator = Formats.check(Draft.DRAFT_2020_12, format).orElseThrow();
    List<String> texts = new ArrayList<>(FormatRules.SAMPLES);
    for (Formula part : formula instanceof Junction junction ? junction.parts : List.of(formula)) {
      if (((Literal) part).atom instanceof Atom.Matches matches) {
        Bounds bounds = matches.rule().bounds(budget);
        for (Language language : List.of(bounds.inner(), bounds.outer())) {
          Words words = new Words(language, budget);
          for (int i = 0; i < ROUNDS / 2; i++) {
            long length = words.shortest(random.nextInt(i % 20 == 0 ? 400 : 45), 400);
            texts.add(length < 0 ? "" : words.random((int) length, random));
          }
        }
      }
    }
    List<String> valid = new ArrayList<>(texts.stream().filter(validator).toList());
    for (int i = 0; i < ROUNDS * 10; i++) {
      String text = mutate(pick(valid));
      texts.add(text);
      if (validator.test(text)) {
        valid.add(text);
      }
    }
    assertThat(texts.stream()
            .filter(text -> new Evaluation(logic, StringNode.valueOf(text)).meets(formula)
                != validator.test(text))
            .limit(8))
        .isEmpty();
  }

  private String mutate(String text) {
    int at = random.nextInt(text.length() + 1);
    String added =
        random.nextInt(3) == 0 ? "" : Character.toString(NOISE[random.nextInt(NOISE.length)]);
    return text.substring(0, at)
        + added
        + text.substring(Math.min(text.length(), at + random.nextInt(3)));
  }

  private String pick(List<String> options) {
    return options.get(random.nextInt(options.size()));
  }
}
