package dev.tidings;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a publish may add to its payload.
 *
 * @param id the message's id; null for a random one. The items of a list get {@code id-0},
 *     {@code id-1} and so on
 * @param headers headers of any name, which handlers get back unchanged
 */
public record PublishOptions(@Nullable String id, Map<String, String> headers) {
  /** A random id and no headers. */
  public static final PublishOptions NONE = new PublishOptions(null, Map.of());

  /** Copies the headers. */
  public PublishOptions {
    if (id != null && id.isEmpty()) {
      throw new IllegalArgumentException("A message id cannot be empty");
    }
    headers = Map.copyOf(headers);
  }

  /** Gives options with this id. */
  public static PublishOptions id(String id) {
    return NONE.withId(id);
  }

  /** Gives options with this header. */
  public static PublishOptions header(String name, String value) {
    return NONE.withHeader(name, value);
  }

  /** Gives these options with another id. */
  public PublishOptions withId(String id) {
    return new PublishOptions(id, headers);
  }

  /** Gives these options with one more header. */
  public PublishOptions withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new PublishOptions(id, more);
  }
}
