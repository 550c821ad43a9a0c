package dev.tidings;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a message says about itself. Only a message from another kind of producer can lack a part.
 */
public interface Metadata {
  /** The id, which stays the same through resends, retries and redrives. */
  String id();

  /** The topic that it was published to. */
  @Nullable
  String topic();

  /** The contract's name, or else {@code tidings.text} or {@code tidings.json}. */
  @Nullable
  String type();

  /** The contract version that it was written in. Null without a contract. */
  @Nullable
  String version();

  /** The service that published it. */
  @Nullable
  String source();

  /** When it was published, by the publisher's clock. */
  @Nullable
  Instant time();

  /** The publisher's own headers, with a CloudEvent's {@code subject} and extensions among them. */
  Map<String, String> headers();
}
