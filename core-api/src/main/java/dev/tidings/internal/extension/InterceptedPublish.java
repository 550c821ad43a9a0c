package dev.tidings.internal.extension;

import dev.tidings.Extension;
import dev.tidings.integration.EncodedMessage;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message with the headers that interceptors are changing. */
record InterceptedPublish(EncodedMessage message, Object payload, Map<String, String> headers)
    implements Extension.PublishCall {
  @Override
  public String id() {
    return message.id();
  }

  @Override
  public String topic() {
    return message.topic();
  }

  @Override
  public String channel() {
    return message.channel();
  }

  @Override
  public String type() {
    return message.type();
  }

  @Override
  public @Nullable String version() {
    return message.version();
  }

  @Override
  public String source() {
    return message.source();
  }

  @Override
  public Instant time() {
    return message.time();
  }

  @Override
  public String body() {
    return message.body();
  }

  /** Leaves out the payload and the headers, which may not belong in a log. */
  @Override
  public String toString() {
    return message.toString();
  }
}
