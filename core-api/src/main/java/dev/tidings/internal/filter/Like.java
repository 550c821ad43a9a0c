package dev.tidings.internal.filter;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A {@code LIKE} pattern. It follows every way of matching at once, one bit for each, so it reads
 * the text once and never backtracks. Bit {@code i} stands for having matched the first {@code i}
 * characters other than {@code %}.
 */
final class Like {
  static final int MAX_LENGTH = 1000;

  /** The pattern's characters, sorted. */
  private final int[] alphabet;
  /** For each of those, the states that it moves on from, beside those of {@link #any}. */
  private final long[][] advances;
  /** The states before a {@code _}. */
  private final long[] any;
  /** The states before a {@code %}. */
  private final long[] loops;

  private final int end;

  /** Throws {@link IllegalArgumentException} with a message for the filter's author. */
  Like(String pattern, @Nullable String escape) {
    int[] characters = pattern.codePoints().toArray();
    if (characters.length > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "a LIKE pattern has at most " + MAX_LENGTH + " characters");
    }
    if (escape != null && escape.codePoints().count() != 1) {
      throw new IllegalArgumentException("the ESCAPE of this pattern must be one character");
    }
    int escaper = escape == null ? -1 : escape.codePointAt(0);
    int words = characters.length / Long.SIZE + 1;
    alphabet = Arrays.stream(characters).distinct().sorted().toArray();
    advances = new long[alphabet.length][words];
    any = new long[words];
    loops = new long[words];
    int state = 0;
    for (int i = 0; i < characters.length; i++) {
      int character = characters[i];
      if (character == escaper) {
        int next = ++i < characters.length ? characters[i] : -1;
        if (next != '%' && next != '_' && next != escaper) {
          throw new IllegalArgumentException(
              "in this pattern, " + escape + " must be followed by %, _ or itself");
        }
        set(advances[Arrays.binarySearch(alphabet, next)], state++);
      } else if (character == '%') {
        set(loops, state);
      } else {
        set(character == '_' ? any : advances[Arrays.binarySearch(alphabet, character)], state++);
      }
    }
    end = state;
  }

  boolean matches(String text) {
    long[] states = new long[any.length];
    set(states, 0);
    boolean openEnded = has(loops, end);
    int i = 0;
    while (i < text.length() && !(openEnded && has(states, end))) {
      int character = text.codePointAt(i);
      i += Character.charCount(character);
      int letter = Arrays.binarySearch(alphabet, character);
      long[] advance = letter < 0 ? any : advances[letter];
      long carry = 0;
      long alive = 0;
      for (int word = 0; word < states.length; word++) {
        long moving = states[word] & (advance[word] | any[word]);
        states[word] = (moving << 1) | carry | (states[word] & loops[word]);
        carry = moving >>> (Long.SIZE - 1);
        alive |= states[word];
      }
      if (alive == 0) {
        return false;
      }
    }
    return has(states, end);
  }

  private static void set(long[] bits, int index) {
    bits[index / Long.SIZE] |= 1L << (index % Long.SIZE);
  }

  private static boolean has(long[] bits, int index) {
    return (bits[index / Long.SIZE] & (1L << (index % Long.SIZE))) != 0;
  }
}
