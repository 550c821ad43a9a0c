package dev.tidings.contracts.compatibility;

/**
 * Maps code points to the 16-bit symbols of automata, so that a symbol is one character of a
 * string's length. A surrogate stands for all supplementary characters of one general category.
 */
final class Alphabet {
  private static final int EMOJI = 0x1F600;

  private Alphabet() {}

  static char symbol(int codePoint) {
    return codePoint > Character.MAX_VALUE || Character.isSurrogate((char) codePoint)
        ? (char) (Character.MIN_SURROGATE + 1 + Character.getType(codePoint))
        : (char) codePoint;
  }

  /** A character that the symbol stands for. Spare surrogates are further names for an emoji. */
  static int codePoint(char symbol) {
    if (!Character.isSurrogate(symbol)) {
      return symbol;
    }
    int type = symbol - Character.MIN_SURROGATE - 1;
    return type < 0 || type >= Samples.BY_TYPE.length || Samples.BY_TYPE[type] == 0
        ? EMOJI
        : Samples.BY_TYPE[type];
  }

  private static final class Samples {
    static final int[] BY_TYPE = new int[Character.FINAL_QUOTE_PUNCTUATION + 1];

    static {
      for (int c = Character.MAX_CODE_POINT; c > Character.MAX_VALUE; c--) {
        BY_TYPE[Character.getType(c)] = c;
      }
      BY_TYPE[Character.SURROGATE] = Character.MIN_SURROGATE;
    }
  }
}
