package dev.tidings.contracts.compatibility;

/**
 * An optional field that seems to have been renamed or moved. Messages stay valid, but a reader of
 * the other version never sees the value.
 *
 * @param from the dotted path in the old version; arrays add no word, and a map's key is {@code *}
 * @param to the dotted path in the new version
 * @param accepted whether the contract's {@code accepted-renames} lists it
 */
public record Rename(String from, String to, boolean accepted) {
  /** The rename as {@code accepted-renames} spells it. */
  @Override
  public String toString() {
    return from + "->" + to;
  }
}
