package dev.tidings.integration;

import dev.tidings.Extension;
import dev.tidings.Health;
import java.util.List;

/**
 * The extension that serves {@code @Publisher(outbox = true)}. It relays what it has stored through
 * {@link BusAccess#send}.
 */
public interface Outbox extends Extension {
  /** Stores messages in the calling thread's transaction, or throws if there is none. */
  void store(List<EncodedMessage> messages);

  /** Returns parts to show among the bus's connections. It must not block. */
  List<Health.Part> health();

  /** Returns whether it has nothing left to relay. Only tests ask, so it may block briefly. */
  boolean isIdle();
}
