package dev.tidings.contracts.compatibility;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.compatibility.TextRule.Bounds;
import dev.tidings.contracts.internal.RegexNode;
import dev.tidings.contracts.internal.RegexNode.Alternatives;
import dev.tidings.contracts.internal.RegexNode.Anchor;
import dev.tidings.contracts.internal.RegexNode.BackReference;
import dev.tidings.contracts.internal.RegexNode.CharSet;
import dev.tidings.contracts.internal.RegexNode.Group;
import dev.tidings.contracts.internal.RegexNode.Lookaround;
import dev.tidings.contracts.internal.RegexNode.Repeat;
import dev.tidings.contracts.internal.RegexNode.Sequence;
import dev.tidings.contracts.internal.RegexParser;
import dk.brics.automaton.Automaton;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns a pattern into the language of the strings in which it is found. It works from right to
 * left, on what the rest of the string may be, so that anchors and look-ahead are exact.
 */
final class Patterns {
  /** A pattern that needs more work than this is left to the validator alone. */
  private static final long STEPS = 2_000_000;

  /** Repeats that hold an anchor or a look-ahead are written out up to this count. */
  private static final int MAX_COPIES = 8;

  private final SymbolSets sets;
  private final Letters letters;
  private final Budget budget;

  /** How many parts were replaced by wider ones. */
  private int widened;

  /** What the rest of the string may be, if nothing has been read so far, and otherwise. */
  private record Rest(Automaton atStart, Automaton later) {
    static Rest of(Automaton anywhere) {
      return new Rest(anywhere, anywhere);
    }
  }

  private Patterns(SymbolSets sets, Budget budget) {
    this.sets = sets;
    this.letters = new Letters(sets.distinct(), budget);
    this.budget = budget;
  }

  static Bounds bounds(String pattern, Budget total) {
    Budget budget = new Budget(STEPS);
    Bounds bounds;
    try {
      RegexNode root = RegexParser.parse(pattern);
      bounds = new Patterns(new SymbolSets(root), budget).compile(root);
    } catch (SymbolSets.Unsupported | Budget.Exhausted e) {
      bounds = Bounds.UNKNOWN;
    }
    total.spend(STEPS - Math.max(0, budget.left()));
    return bounds;
  }

  private Bounds compile(RegexNode pattern) {
    Rest found = before(pattern, Rest.of(Automaton.makeAnyString()));
    Automaton skipped = Automaton.makeAnyChar().concatenate(Automaton.makeAnyString());
    Language language = Language.of(
            found.later.isEmpty()
                ? found.atStart
                : found.atStart.union(skipped.concatenate(found.later)),
            budget)
        .spelled(letters, budget);
    return new Bounds(widened == 0 ? language : Language.NONE, language);
  }

  /** What the string may be from here on, given what it may be after this node. */
  private Rest before(RegexNode node, Rest after) {
    if (isPlain(node)) {
      return prepend(plain(node), after);
    }
    if (node instanceof Group group) {
      return before(group.body(), after);
    }
    if (node instanceof Anchor anchor) {
      return anchor.start()
          ? new Rest(after.atStart, Automaton.makeEmpty())
          : intersect(after, Rest.of(Automaton.makeEmptyString()));
    }
    if (node instanceof Lookaround lookahead) {
      int exact = widened;
      Rest ahead = before(lookahead.body(), Rest.of(Automaton.makeAnyString()));
      if (lookahead.positive()) {
        return intersect(after, ahead);
      }
      return widened > exact
          ? after
          : intersect(after, new Rest(complement(ahead.atStart), complement(ahead.later)));
    }
    if (node instanceof Sequence sequence) {
      Rest rest = after;
      List<RegexNode> parts = sequence.parts();
      for (int end = parts.size(), start; end > 0; end = start) {
        start = end - 1;
        while (start > 0 && isPlain(parts.get(start)) && isPlain(parts.get(start - 1))) {
          start--;
        }
        rest = before(
            end - start == 1 ? parts.get(start) : new Sequence(parts.subList(start, end)), rest);
      }
      return rest;
    }
    if (node instanceof Alternatives alternatives) {
      List<Rest> options =
          alternatives.parts().stream().map(part -> before(part, after)).toList();
      return new Rest(
          charged(Automaton.union(options.stream().map(Rest::atStart).toList())),
          charged(Automaton.union(options.stream().map(Rest::later).toList())));
    }
    if (node instanceof Repeat repeat && canWriteOut(repeat)) {
      RegexNode optional = new Alternatives(List.of(repeat.body(), RegexNode.empty()));
      Rest rest = after;
      for (int i = repeat.max(); i > 0; i--) {
        rest = before(i > repeat.min() ? optional : repeat.body(), rest);
      }
      return rest;
    }
    return prepend(plain(node), after);
  }

  /** The validator's engine ends a repeat at an empty match, where ECMA-262 may go on. */
  private boolean canWriteOut(Repeat repeat) {
    return repeat.max() >= 0
        && repeat.max() <= MAX_COPIES
        && (repeat.max() <= 1 || !canBeEmpty(repeat.body()));
  }

  private boolean canBeEmpty(RegexNode node) {
    int before = widened;
    boolean empty = plain(node).run("");
    widened = before;
    return empty;
  }

  private Rest prepend(Automaton part, Rest after) {
    Automaton later = concatenate(List.of(part, after.later));
    return part.run("")
        ? new Rest(charged(nonEmpty(part).concatenate(after.later).union(after.atStart)), later)
        : Rest.of(later);
  }

  /** Whether it has no anchor or look-ahead. A look-behind is plain, since it is left out. */
  private static boolean isPlain(RegexNode node) {
    if (node instanceof Lookaround look) {
      return !look.ahead();
    }
    return !(node instanceof Anchor) && node.parts().stream().allMatch(Patterns::isPlain);
  }

  /** What a node consumes, leaving out whatever it asserts about its surroundings. */
  private Automaton plain(RegexNode node) {
    if (node instanceof CharSet set) {
      return charged(letters.oneOf(sets.of(set)));
    }
    if (node instanceof Group group) {
      return plain(group.body());
    }
    if (node instanceof Sequence sequence) {
      return concatenate(plain(sequence.parts()));
    }
    if (node instanceof Alternatives alternatives) {
      return charged(Automaton.union(plain(alternatives.parts())));
    }
    if (node instanceof Repeat repeat) {
      Automaton body = plain(repeat.body());
      // Copies of a body that can be empty would each be linked to all the later ones.
      int min = body.run("") ? 0 : repeat.min();
      body = body.run("") ? nonEmpty(body) : body;
      long links = (long) body.getAcceptStates().size()
          * body.getInitialState().getTransitions().size();
      budget.spend(10 * (size(body) + links) * (1L + Math.max(min, repeat.max())));
      if (repeat.max() == 0 || body.isEmpty()) {
        return min == 0 ? Automaton.makeEmptyString() : Automaton.makeEmpty();
      }
      return repeat.max() < 0 ? body.repeat(min) : body.repeat(min, repeat.max());
    }
    widened++;
    if (node instanceof BackReference reference) {
      // It repeats something that its group can match, or nothing.
      RegexNode anything = new Repeat(SymbolSets.ANY, 0, -1, "*");
      return plain(new Repeat(requireNonNullElse(reference.target(), anything), 0, 1, "?"));
    }
    return Automaton.makeEmptyString();
  }

  private List<Automaton> plain(List<RegexNode> nodes) {
    List<Automaton> automata = new ArrayList<>();
    nodes.forEach(node -> automata.add(plain(node)));
    return automata;
  }

  /** Joins automata end to start, having paid for the links, which can be far more than states. */
  private Automaton concatenate(List<Automaton> parts) {
    long ends = 0;
    for (Automaton part : parts) {
      budget.spend(10 * ends * part.getInitialState().getTransitions().size());
      ends = part.getAcceptStates().size() + (part.run("") ? ends : 0);
    }
    return charged(Automaton.concatenate(parts));
  }

  private static Automaton nonEmpty(Automaton automaton) {
    return automaton.intersection(Automaton.makeAnyChar().concatenate(Automaton.makeAnyString()));
  }

  private Rest intersect(Rest first, Rest second) {
    return new Rest(intersect(first.atStart, second.atStart), intersect(first.later, second.later));
  }

  private Automaton intersect(Automaton first, Automaton second) {
    budget.spend(10L * first.getNumberOfStates() * second.getNumberOfStates());
    return charged(first.intersection(second));
  }

  private Automaton complement(Automaton automaton) {
    return Language.of(automaton, budget).not().toAutomaton();
  }

  private Automaton charged(Automaton automaton) {
    budget.spend(2 * size(automaton));
    return automaton;
  }

  private static long size(Automaton automaton) {
    return (long) automaton.getNumberOfStates() + automaton.getNumberOfTransitions();
  }
}
