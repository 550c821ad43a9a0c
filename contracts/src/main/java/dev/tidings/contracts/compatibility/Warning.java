package dev.tidings.contracts.compatibility;

/**
 * Something in a schema that probably does not do what its author meant. It fails no check.
 *
 * @param location the file and the JSON pointer of the subschema
 * @param message what is wrong
 */
public record Warning(String location, String message) {
  @Override
  public String toString() {
    return "warning: " + location + ": " + message;
  }
}
