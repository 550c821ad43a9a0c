package dev.tidings.internal.filter;

import dev.tidings.contracts.JsonType;
import dev.tidings.internal.filter.Cursor.Unreadable;
import dev.tidings.internal.filter.Expression.Constant;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The grammar, one method to a level of precedence. After a mistake it goes on at the next
 * condition.
 */
final class Parser {
  private static final int MAX_DIGITS = 1000;

  private static final Pattern PREFIX =
      Pattern.compile("(?i)(?:no_)?(?:convert_string_expressions|hyphenated_props):");
  private static final Pattern XML_QUERY = Pattern.compile("(?i)(?:XPATH|XQUERY)(?=\\s*')");
  private static final Pattern COMPARISON = Pattern.compile("<>|[<>!]=|==?|[<>]");
  private static final Pattern SUM = Pattern.compile("[-+]");
  private static final Pattern PRODUCT = Pattern.compile("[*/%]");
  private static final Pattern HEX = Pattern.compile("(?i)0x[0-9a-f]++");
  private static final Pattern DECIMAL =
      Pattern.compile("(?i)(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[-+]?\\d++)?");
  private static final Pattern SUFFIX = Pattern.compile("(?i)[lfd](?!" + Cursor.NAME_PART + ")");
  private static final List<String> KEYWORDS =
      List.of("AND", "OR", "NOT", "BETWEEN", "LIKE", "ESCAPE", "IN", "IS");

  private final Cursor text;
  private final Names names;
  private final Conditions conditions;
  private int depth;

  Parser(Cursor text, Names names) {
    this.text = text;
    this.names = names;
    this.conditions = new Conditions(text);
  }

  Expression parse() {
    if (text.atEnd()) {
      return new Constant(true);
    }
    int start = text.next();
    while (text.take(PREFIX) != null) {
      text.report(start, "Artemis's prefix " + text.since(start) + " is not supported");
    }
    Expression filter = conditions.truth(or());
    if (!text.atEnd()) {
      text.report(text.next(), "this ) closes nothing");
    }
    return filter;
  }

  private Operand or() {
    return joined("OR", "||", this::and, Expression::or);
  }

  private Operand and() {
    return joined("AND", "&&", this::condition, Expression::and);
  }

  private Operand joined(
      String keyword,
      String slip,
      Supplier<Operand> part,
      Function<List<Expression>, Expression> join) {
    Operand first = part.get();
    if (!skipKeyword(keyword, slip)) {
      return first;
    }
    List<Expression> all = new ArrayList<>(List.of(conditions.truth(first)));
    do {
      all.add(conditions.truth(part.get()));
    } while (skipKeyword(keyword, slip));
    return truthValue(first.start(), join.apply(all));
  }

  private boolean skipKeyword(String keyword, String slip) {
    int place = text.next();
    if (text.skip(slip)) {
      text.report(place, "write " + keyword + " for " + slip);
      return true;
    }
    return text.skip(keyword);
  }

  private Operand condition() {
    int start = text.next();
    try {
      Operand condition = negation();
      if (!atEndOfCondition()) {
        throw text.expected(
            condition.types().equals(Set.of(JsonType.BOOLEAN)) ? "AND or OR" : "an operator");
      }
      return condition;
    } catch (Unreadable e) {
      text.moveTo(start);
      skipCondition();
      return Operand.broken(start);
    }
  }

  private boolean atEndOfCondition() {
    return text.atEnd()
        || text.sees(")")
        || text.sees("AND")
        || text.sees("OR")
        || text.sees("&&")
        || text.sees("||");
  }

  private void skipCondition() {
    int open = 0;
    boolean between = false;
    while (!text.atEnd() && (open > 0 || (between && text.sees("AND")) || !atEndOfCondition())) {
      open += text.sees("(") ? 1 : text.sees(")") ? -1 : 0;
      between = text.sees("BETWEEN") || (between && !text.sees("AND"));
      text.skipPiece();
    }
  }

  private Operand negation() {
    int start = text.next();
    return skipKeyword("NOT", "!")
        ? truthValue(start, Expression.not(conditions.truth(nested(this::negation))))
        : predicate();
  }

  private Operand predicate() {
    Operand left = sum();
    int place = text.next();
    String comparison = text.take(COMPARISON);
    if (comparison != null) {
      if (comparison.equals("==") || comparison.equals("!=")) {
        text.report(
            place, "write " + (comparison.equals("==") ? "=" : "<>") + " for " + comparison);
        comparison = "=";
      }
      return truthValue(left.start(), conditions.compare(left, comparison, sum()));
    }
    boolean is = text.skip("IS");
    boolean not = text.skip("NOT");
    Expression test;
    if (is) {
      text.expect("NULL");
      test = conditions.isNull(left);
    } else if (text.skip("BETWEEN")) {
      Operand low = sum();
      text.expect("AND");
      test = conditions.between(left, low, sum());
    } else if (text.skip("IN")) {
      test = conditions.in(left, list());
    } else if (text.skip("LIKE")) {
      test = conditions.like(left, string(), text.skip("ESCAPE") ? string() : null);
    } else if (not) {
      throw text.expected("BETWEEN, IN or LIKE");
    } else {
      return left;
    }
    return truthValue(left.start(), not ? Expression.not(test) : test);
  }

  private List<Operand> list() {
    List<Operand> items = new ArrayList<>();
    text.expect("(");
    do {
      Operand item = literal();
      if (item == null) {
        throw text.expected("text or a number");
      }
      items.add(item);
    } while (text.skip(","));
    text.expect(")");
    return items;
  }

  private Operand sum() {
    return chain(SUM, this::product);
  }

  private Operand product() {
    return chain(PRODUCT, this::signed);
  }

  private Operand chain(Pattern operators, Supplier<Operand> part) {
    Operand first = part.get();
    List<Arithmetic.Step> steps = new ArrayList<>();
    for (String operator = text.take(operators);
        operator != null;
        operator = text.take(operators)) {
      steps.add(new Arithmetic.Step(operator.charAt(0), conditions.number(part.get(), operator)));
    }
    return steps.isEmpty()
        ? first
        : number(first.start(), conditions.number(first, "arithmetic"), steps);
  }

  private Operand signed() {
    int start = text.next();
    Operand literal = literal();
    if (literal != null) {
      return literal;
    }
    String sign = text.take(SUM);
    if (sign == null) {
      return primary();
    }
    Arithmetic.Step step =
        new Arithmetic.Step(sign.charAt(0), conditions.number(nested(this::signed), sign));
    return number(start, new Constant(BigDecimal.ZERO), List.of(step));
  }

  private Operand primary() {
    int start = text.next();
    if (text.skip("(")) {
      Operand inner = nested(this::or);
      if (!text.skip(")")) {
        text.report(start, "this ( is never closed");
      }
      return inner;
    }
    if (text.take(XML_QUERY) != null) {
      throw text.unreadable(start, text.since(start) + " is not supported: payloads are JSON");
    }
    for (String keyword : KEYWORDS) {
      if (text.skip(keyword)) {
        String word = text.since(start);
        throw text.unreadable(
            start,
            "expected a field or a value but found the keyword " + word
                + "; a field of that name is written \"" + word + "\"");
      }
    }
    Operand name = names.read();
    if (name == null) {
      throw text.expected("a field or a value");
    }
    return name;
  }

  private @Nullable Operand literal() {
    int start = text.next();
    if (text.sees("'")) {
      return string();
    }
    if (text.skip("NULL")) {
      text.report(start, "nothing equals or differs from NULL; write IS NULL or IS NOT NULL");
      return Operand.broken(start);
    }
    boolean truth = text.skip("TRUE");
    if (truth || text.skip("FALSE")) {
      return Operand.literal(start, text.since(start), truth);
    }
    boolean negative = "-".equals(text.take(SUM));
    String hex = text.take(HEX);
    String digits = hex != null ? hex : text.take(DECIMAL);
    if (digits == null) {
      text.moveTo(start);
      return null;
    }
    text.takeAdjacent(SUFFIX);
    if (digits.matches("0\\d+")) {
      throw text.unreadable(
          start,
          digits + " could be octal; leave out the leading zero, or put text in single quotes");
    }
    if (digits.length() > MAX_DIGITS || (hex == null && digits.matches(".*[eE][-+]?\\d{10,}"))) {
      throw text.unreadable(
          start, "a number has at most " + MAX_DIGITS + " digits, and 9 in its exponent");
    }
    BigDecimal value =
        hex != null ? new BigDecimal(new BigInteger(hex.substring(2), 16)) : new BigDecimal(digits);
    return Operand.literal(start, text.since(start), negative ? value.negate() : value);
  }

  private Operand string() {
    int start = text.next();
    if (!text.sees("'")) {
      throw text.expected("text");
    }
    String value = text.quoted(start);
    return Operand.literal(start, text.since(start), value);
  }

  private Operand nested(Supplier<Operand> part) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw text.giveUp(
          text.next(), "the filter is nested more than " + Cursor.MAX_DEPTH + " levels deep");
    }
    try {
      return part.get();
    } finally {
      depth--;
    }
  }

  private Operand truthValue(int start, Expression expression) {
    return Operand.of(start, text.since(start), JsonType.BOOLEAN, expression);
  }

  private Operand number(int start, Expression first, List<Arithmetic.Step> steps) {
    return Operand.of(start, text.since(start), JsonType.NUMBER, new Arithmetic(first, steps));
  }
}
