package dev.tidings.internal.extension;

import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Entries in this thread's MDC. Closing it, on the same thread, restores what was there before. */
public final class LogContext implements AutoCloseable {
  private final String key;
  private final @Nullable String before;
  private final @Nullable LogContext earlier;

  /** Puts an entry, on top of the earlier ones that close with it. */
  LogContext(String key, String value, @Nullable LogContext earlier) {
    this.key = key;
    this.before = MDC.get(key);
    this.earlier = earlier;
    MDC.put(key, value);
  }

  @Override
  public void close() {
    for (LogContext entry = this; entry != null; entry = entry.earlier) {
      if (entry.before == null) {
        MDC.remove(entry.key);
      } else {
        MDC.put(entry.key, entry.before);
      }
    }
  }
}
