package dev.tidings.contracts;

import static tools.jackson.core.StreamReadConstraints.DEFAULT_MAX_NAME_LEN;
import static tools.jackson.core.StreamReadConstraints.DEFAULT_MAX_NUM_LEN;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.exc.StreamWriteException;
import tools.jackson.core.util.JsonGeneratorDelegate;

/** Refuses to write what {@link Json#parse} would refuse to read. */
final class StrictGenerator extends JsonGeneratorDelegate {
  StrictGenerator(JsonGenerator generator) {
    super(generator, false);
  }

  @Override
  public JsonGenerator writeName(String name) {
    if (name.length() > DEFAULT_MAX_NAME_LEN) {
      throw refusal("a key is longer than " + DEFAULT_MAX_NAME_LEN + " characters");
    }
    return super.writeName(name);
  }

  @Override
  public JsonGenerator writeString(@Nullable String text) {
    if (text != null && text.length() > Json.MAX_STRING_LENGTH) {
      throw refusal("a string is longer than " + Json.MAX_STRING_LENGTH + " characters");
    }
    return super.writeString(text);
  }

  @Override
  public JsonGenerator writeNumber(double number) {
    requireFinite(number);
    return super.writeNumber(number);
  }

  @Override
  public JsonGenerator writeNumber(float number) {
    requireFinite(number);
    return super.writeNumber(number);
  }

  @Override
  public JsonGenerator writeNumber(BigDecimal number) {
    requireShort(number);
    return super.writeNumber(number);
  }

  @Override
  public JsonGenerator writeNumber(BigInteger number) {
    requireShort(new BigDecimal(number));
    return super.writeNumber(number);
  }

  private void requireFinite(double number) {
    if (!Double.isFinite(number)) {
      throw refusal(number + " is not a JSON number");
    }
  }

  private void requireShort(BigDecimal number) {
    if (number.precision() > DEFAULT_MAX_NUM_LEN) {
      throw refusal("a number has more than " + DEFAULT_MAX_NUM_LEN + " digits");
    }
  }

  private StreamWriteException refusal(String reason) {
    return new StreamWriteException(this, reason);
  }
}
