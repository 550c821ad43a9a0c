package dev.tidings.internal.filter;

import dev.tidings.contracts.Shape;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A condition on a message's payload and metadata, checked against the payload's shape. It is
 * thread-safe.
 */
public final class Filter {
  /** What a filter reads beside the payload. Null stands for absent. */
  public interface Metadata {
    /** The value of {@code $type}. */
    @Nullable
    String type();

    /** The value of {@code $version}. */
    @Nullable
    String version();

    /** The value of {@code $source}. */
    @Nullable
    String source();

    /** The value of {@code $topic}. */
    @Nullable
    String topic();

    /** The value of {@code $header.name}. */
    @Nullable
    String header(String name);
  }

  private final String where;
  private final Expression condition;
  private final boolean readsPayload;

  private Filter(String where, Expression condition, boolean readsPayload) {
    this.where = where;
    this.condition = condition;
    this.readsPayload = readsPayload;
  }

  /**
   * Compiles a filter for payloads of this shape. A blank one matches everything.
   *
   * @throws FilterMistake with all that is wrong with it
   */
  public static Filter compile(String where, Shape shape) {
    Cursor text = new Cursor(where);
    Names names = new Names(text, shape);
    Expression condition = new Parser(text, names).parse();
    if (!text.problems().isEmpty()) {
      throw new FilterMistake(text.problems());
    }
    return new Filter(where, condition, names.readsPayload());
  }

  /**
   * Tells whether the condition is true, as opposed to false or unknown. The payload may be left
   * out unless the filter {@linkplain #readsPayload reads it}.
   */
  public boolean matches(@Nullable JsonNode payload, Metadata metadata) {
    return condition.evaluate(new Subject(payload, metadata)) instanceof Boolean result && result;
  }

  /** Tells whether the filter looks at the payload, or at metadata alone. */
  public boolean readsPayload() {
    return readsPayload;
  }

  /** Returns the filter as it was written. */
  @Override
  public String toString() {
    return where;
  }
}
