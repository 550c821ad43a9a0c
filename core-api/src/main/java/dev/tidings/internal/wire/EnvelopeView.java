package dev.tidings.internal.wire;

import dev.tidings.Metadata;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows users an envelope's metadata, and nothing else of it. */
public abstract class EnvelopeView implements Metadata {
  private final Envelope envelope;

  /** Makes a view of this envelope. */
  protected EnvelopeView(Envelope envelope) {
    this.envelope = envelope;
  }

  /** Gives the envelope. */
  protected final Envelope envelope() {
    return envelope;
  }

  @Override
  public final String id() {
    return envelope.id();
  }

  @Override
  public final @Nullable String topic() {
    return envelope.topic();
  }

  @Override
  public final @Nullable String type() {
    return envelope.type();
  }

  @Override
  public final @Nullable String version() {
    return envelope.version();
  }

  @Override
  public final @Nullable String source() {
    return envelope.source();
  }

  @Override
  public final @Nullable Instant time() {
    return envelope.time();
  }

  @Override
  public final Map<String, String> headers() {
    return envelope.headers();
  }

  @Override
  public String toString() {
    return "message " + id() + " (" + type() + " on " + topic() + ")";
  }
}
