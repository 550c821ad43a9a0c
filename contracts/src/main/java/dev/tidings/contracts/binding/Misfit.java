package dev.tidings.contracts.binding;

import tools.jackson.core.JsonParser;
import tools.jackson.databind.DatabindException;

/**
 * A value that does not fit its field. Unlike Jackson's own, the message never quotes the value.
 */
final class Misfit extends DatabindException {
  Misfit(JsonParser parser, String problem) {
    super(parser, problem);
  }
}
