package dev.tidings.internal.filter;

import java.util.List;

/** A filter cannot be read, or does not fit the payload's schema. */
public final class FilterMistake extends RuntimeException {
  private final List<String> problems;

  FilterMistake(List<String> problems) {
    super(String.join("\n", problems));
    this.problems = List.copyOf(problems);
  }

  /**
   * Returns the mistakes from left to right, each starting with its place, such as {@code at
   * character 7: }.
   */
  public List<String> problems() {
    return problems;
  }
}
