package dev.tidings.internal.filter;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a filter's text piece by piece, and gathers the mistakes found in it. */
final class Cursor {
  static final int MAX_LENGTH = 65_536;
  static final int MAX_DEPTH = 100;

  static final String NAME_START = "[\\p{L}_$]";
  static final String NAME_PART = "[\\p{L}\\p{M}\\p{N}_$]";

  private static final int MAX_PROBLEMS = 50;
  private static final int MAX_EXCERPT = 60;

  private static final Pattern BLANK =
      Pattern.compile("(?s)(?:[\\s\\p{Z}\\uFEFF]|--[^\\r\\n]*+|/\\*.*?\\*/)*+");

  /**
   * A word that is not the start of a longer name, such as {@code in-stock} or {@code not.before}.
   */
  private static final Pattern WORD =
      Pattern.compile("[A-Za-z]++(?!" + NAME_PART + "|[.-]" + NAME_START + "|\\.\")");

  private static final Pattern PIECE = Pattern.compile(
      "(?s)'[^']*+'?|\"[^\"]*+\"?|" + NAME_PART + "(?:" + NAME_PART + "|[.-])*+|&&|\\|\\||.");

  /** Abandons the condition being read. Its mistake has been noted. */
  static final class Unreadable extends RuntimeException {
    private Unreadable() {
      super(null, null, false, false);
    }
  }

  private final String text;
  private final Map<Integer, String> problems = new TreeMap<>();
  private int position;

  Cursor(String text) {
    this.text = text;
    if (text.length() > MAX_LENGTH) {
      throw giveUp(MAX_LENGTH, "the filter is longer than " + MAX_LENGTH + " characters");
    }
  }

  /** Returns where the last piece read ends. */
  int position() {
    return position;
  }

  void moveTo(int place) {
    position = place;
  }

  /** Returns where the next piece starts, after spaces and comments. */
  int next() {
    Matcher blank = at(BLANK, position);
    return blank.lookingAt() ? blank.end() : position;
  }

  boolean atEnd() {
    return next() == text.length();
  }

  /** Reads the next piece if it matches. */
  @Nullable
  String take(Pattern pattern) {
    return takeFrom(next(), pattern);
  }

  /** Reads what follows with no space between, if it matches. */
  @Nullable
  String takeAdjacent(Pattern pattern) {
    return takeFrom(position, pattern);
  }

  private @Nullable String takeFrom(int start, Pattern pattern) {
    Matcher matcher = at(pattern, start);
    if (!matcher.lookingAt()) {
      return null;
    }
    position = matcher.end();
    return matcher.group();
  }

  /** Tells whether a symbol, or a keyword in any letter case, comes next. */
  boolean sees(String token) {
    int start = next();
    if (!text.regionMatches(true, start, token, 0, token.length())) {
      return false;
    }
    Matcher word = at(WORD, start);
    return !Character.isLetter(token.charAt(0))
        || (word.lookingAt() && word.end() - start == token.length());
  }

  /** Reads a symbol or a keyword if it comes next. */
  boolean skip(String token) {
    boolean seen = sees(token);
    if (seen) {
      position = next() + token.length();
    }
    return seen;
  }

  void skipPiece() {
    take(PIECE);
  }

  void expect(String token) {
    if (!skip(token)) {
      throw expected(Character.isLetter(token.charAt(0)) ? token : "'" + token + "'");
    }
  }

  /**
   * Reads the text between the quote at this place and its partner. A doubled quote stands for
   * itself.
   */
  String quoted(int start) {
    String quote = text.substring(start, start + 1);
    int end = text.indexOf(quote, start + 1);
    while (end >= 0 && text.startsWith(quote, end + 1)) {
      end = text.indexOf(quote, end + 2);
    }
    if (end < 0) {
      throw unreadable(start, "this " + quote + " is never closed");
    }
    position = end + 1;
    return text.substring(start + 1, end).replace(quote + quote, quote);
  }

  /** Returns what was read since this place, for a message. */
  String since(int start) {
    return shorten(text.substring(start, Math.max(start, position)));
  }

  private static String shorten(String excerpt) {
    return excerpt.length() <= MAX_EXCERPT ? excerpt : excerpt.substring(0, MAX_EXCERPT) + "...";
  }

  private Matcher at(Pattern pattern, int start) {
    return pattern.matcher(text).region(start, text.length());
  }

  /** Notes a mistake. Only the first at a place is kept, since others there follow from it. */
  void report(int place, String problem) {
    problems.putIfAbsent(place, problem);
    if (problems.size() > MAX_PROBLEMS) {
      throw giveUp(place, "there are more mistakes from here on");
    }
  }

  Unreadable unreadable(int place, String problem) {
    report(place, problem);
    return new Unreadable();
  }

  Unreadable expected(String what) {
    int start = next();
    Matcher piece = at(PIECE, start);
    String found = piece.lookingAt() ? shorten(piece.group()) : "the end";
    String advice = "‘’“”`".contains(found) || found.startsWith("\"")
        ? "; text goes in plain single quotes"
        : "";
    return unreadable(start, "expected " + what + " but found " + found + advice);
  }

  /** Ends the reading with the mistakes so far and a last one. */
  FilterMistake giveUp(int place, String problem) {
    problems.put(place, problem);
    return new FilterMistake(problems());
  }

  List<String> problems() {
    return problems.entrySet().stream()
        .map(problem -> "at character " + (problem.getKey() + 1) + ": " + problem.getValue())
        .toList();
  }
}
