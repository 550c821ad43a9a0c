package dev.tidings.spring.stored;

import dev.tidings.Publish;
import dev.tidings.Publisher;

/** A publisher that needs the outbox. */
@Publisher(outbox = true)
public interface Stored {
  @Publish(topic = "news")
  void tell(String text);
}
