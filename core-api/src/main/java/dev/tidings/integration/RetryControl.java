package dev.tidings.integration;

import dev.tidings.Extension;
import java.time.Duration;

/** An extension that overrides how every group of its bus retries, as the test kit does. */
public interface RetryControl extends Extension {
  /** Returns the wait before a retry, in place of the planned one. Zero is allowed. */
  Duration retryDelay(Duration planned);

  /**
   * Returns whether a long run of failures may be taken for an outage. False acts like
   * {@code groups.NAME.outage=off} for every group.
   */
  default boolean detectsOutages() {
    return true;
  }
}
