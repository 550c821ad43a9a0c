package dev.tidings.integration;

import dev.tidings.Extension;
import java.util.Set;

/** The extension that serves {@code @Subscriber(inbox = true)}. */
public interface Inbox extends Extension {
  /**
   * Runs a handler of such a subscriber and records the message, unless it is recorded already. It
   * is called at this extension's place among the handler's interceptors.
   *
   * @param again whether this is a replay that asked to be handled even if it is recorded
   */
  void handleOnce(HandlerCall call, boolean again, Invocation handler) throws Throwable;

  /** Returns the handlers that have served a group on a channel, as far back as it remembers. */
  Set<String> handlers(String group, String channel);

  /** Records that these handlers serve a group on a channel. */
  void register(String group, String channel, Set<String> handlers);
}
