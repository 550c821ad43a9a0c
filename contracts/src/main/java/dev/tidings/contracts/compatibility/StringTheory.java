package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Literal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * Strings. Patterns and formats are intersected as automata, and the strings of the result are
 * listed by length. Where a rule is known only between two bounds, the inner bound supplies values
 * and the outer one supplies proofs.
 */
final class StringTheory implements Theory {
  /** The most characters that a witness may have. */
  private static final int LONGEST = 2_000_000;

  private static final int GUESSES = 300;

  private final Collection<Literal> literals;
  private final Logic logic;
  private final SizeRange length;
  private final List<Literal> rules = new ArrayList<>();
  private @Nullable Set<Object> listed;

  /** How many more strings may be tried before the search gives up. */
  private long attempts;

  private long excluded;
  private boolean skippedSome;
  private @Nullable JsonNode found;

  StringTheory(Collection<Literal> literals, Logic logic) {
    this.literals = literals;
    this.logic = logic;
    this.length = SizeRange.of(literals);
    for (Literal literal : literals) {
      if (literal.atom instanceof Atom.Matches) {
        rules.add(literal);
      } else if (literal.atom instanceof Atom.Among among) {
        if (literal.positive) {
          listed = among.values();
        } else {
          excluded += among.values().size();
        }
      }
    }
  }

  @Override
  public @Nullable JsonNode value() {
    if (length.isEmpty()) {
      return null;
    }
    if (listed != null) {
      return listed.stream().anyMatch(text -> accept((String) text)) ? found : null;
    }
    if (accept(excluded == 0 ? "example" : "example" + excluded)) {
      return found;
    }
    for (Literal literal : rules) {
      if (literal.positive && rule(literal).samples().stream().anyMatch(this::accept)) {
        return found;
      }
    }
    List<Literal> vague =
        rules.stream().filter(literal -> !rule(literal).isExact(logic.budget)).toList();
    if (!vague.isEmpty() && list(words(false)) && found != null) {
      return found;
    }
    Words possible = words(true);
    if (!list(possible) && !skippedSome) {
      return null;
    }
    if (found != null || guess(possible)) {
      return found;
    }
    return Doubt.because(
        vague.isEmpty()
            ? "minLength, maxLength or pattern leaves only strings that are too long or too unusual"
                + " to build"
            : vague.stream()
                    .map(literal -> rule(literal).toString())
                    .collect(Collectors.joining(" and "))
                + " cannot be compared exactly");
  }

  /** The strings that may meet the rules, or else those that surely do. */
  private Words words(boolean possibly) {
    Language language = Language.ALL;
    for (Literal literal : rules) {
      TextRule.Bounds bounds = rule(literal).bounds(logic.budget);
      Language bound = literal.positive == possibly ? bounds.outer() : bounds.inner();
      language = language.and(literal.positive ? bound : bound.not(), logic.budget);
    }
    return new Words(language, logic.budget);
  }

  /** Tries the strings in order, the empty one last. False if it ran out of strings. */
  private boolean list(Words words) {
    attempts = excluded + GUESSES;
    skippedSome = false;
    long size = words.shortest(Math.max(1, length.min()), length.max());
    for (; size >= 0; size = words.shortest(size + 1, length.max())) {
      if (size > LONGEST || words.offer((int) size, text -> accept(text) || --attempts < 0)) {
        accept("");
        return true;
      }
    }
    return accept("");
  }

  private boolean guess(Words words) {
    Random random = new Random(0);
    for (int i = 0; i < GUESSES && length.min() < GUESSES; i++) {
      long size = words.shortest(length.min() + random.nextInt(1 + i / 8), length.max());
      if (size >= 0 && accept(words.random((int) size, random))) {
        return true;
      }
    }
    return Stream.concat(logic.examples.stream(), FormatRules.SAMPLES.stream())
        .anyMatch(this::accept);
  }

  /** Keeps the first string that meets all the literals; true once there is one. */
  private boolean accept(String text) {
    JsonNode value = StringNode.valueOf(text);
    if (found == null && Theory.meetsAll(value, literals, logic)) {
      found = value;
    }
    // A supplementary character stands for many, which were not tried.
    skippedSome |= text.chars().anyMatch(c -> Character.isSurrogate((char) c));
    return found != null;
  }

  private static TextRule rule(Literal literal) {
    return ((Atom.Matches) literal.atom).rule();
  }
}
