package dev.tidings.registry;

import dev.tidings.manifest.Manifest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A service's word that it is deployed.
 *
 * @param environment where
 * @param manifest what it publishes and subscribes to
 * @param instance an id that one running process keeps; null when a deployment job reports
 * @param stopping whether this is the instance's last report
 */
public record Report(
    String environment, Manifest manifest, @Nullable String instance, boolean stopping) {
  /**
   * The registry's reply.
   *
   * @param heartbeat when to report again
   * @param problems the versions in use that are deprecated, retired, unregistered or not as
   *     registered
   */
  public record Reply(Duration heartbeat, List<Problem> problems) {}
}
