package dev.tidings.contracts;

import com.networknt.schema.regex.RegularExpression;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * An ECMA-262 pattern that no text can stall.
 *
 * <p>The JDK's engine is the quickest on everyday input, so it goes first, with a budget of steps.
 * If it spends them or its stack, RE2/J answers in linear time. RE2/J has no look-around or
 * back-references: such a pattern gets a far larger budget instead, and past that the message is
 * refused.
 */
final class Regex implements RegularExpression {
  private static final int MAX_LENGTH = 20_000;
  private static final long DEEP_STACK_BYTES = 128L << 20;

  private final String source;
  private final Pattern backtracking;
  private volatile @Nullable Predicate<String> fallback;

  /** Throws {@link PatternSyntaxException} for a bad pattern. */
  Regex(String source) {
    this.source = source;
    this.backtracking = Pattern.compile(RegexWriter.forJdk(source));
  }

  static boolean isValid(String source) {
    try {
      return source.length() <= MAX_LENGTH && Pattern.compile(RegexWriter.forJdk(source)) != null;
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  /** Whether the pattern is found anywhere in the text. */
  @Override
  public boolean matches(String text) {
    try {
      return find(text, 1_000 + 16L * text.length());
    } catch (TooCostly | StackOverflowError e) {
      return fallback().test(text);
    }
  }

  private boolean findPatiently(String text) {
    long steps = Math.min(10_000 + 2_000L * text.length(), 50_000_000 + 16L * text.length());
    try {
      return find(text, steps);
    } catch (StackOverflowError e) {
      return onDeepStack(() -> find(text, steps));
    }
  }

  private boolean find(String text, long steps) {
    return backtracking.matcher(new Metered(text, steps)).find();
  }

  private Predicate<String> fallback() {
    Predicate<String> known = fallback;
    if (known == null) {
      known = linear().orElse(this::findPatiently);
      fallback = known;
    }
    return known;
  }

  private Optional<Predicate<String>> linear() {
    try {
      return RegexWriter.forRe2(source)
          .map(com.google.re2j.Pattern::compile)
          .map(pattern -> text -> pattern.matcher(text).find());
    } catch (com.google.re2j.PatternSyntaxException e) {
      return Optional.empty();
    }
  }

  /** Runs a match that recurses for each character on a thread with room for it. */
  static boolean onDeepStack(Supplier<Boolean> match) {
    try {
      return CompletableFuture.supplyAsync(
              match, task -> new Thread(null, task, "tidings-pattern", DEEP_STACK_BYTES).start())
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof TooCostly cause
          ? cause
          : new TooCostly("a string is too long for its pattern");
    }
  }

  /** Text that counts how often it is read. */
  private final class Metered implements CharSequence {
    private final String text;
    private long steps;

    Metered(String text, long steps) {
      this.text = text;
      this.steps = steps;
    }

    @Override
    public char charAt(int index) {
      if (--steps < 0) {
        throw new TooCostly(
            "the pattern " + Excerpt.quoted(source) + " takes too long on a string");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
