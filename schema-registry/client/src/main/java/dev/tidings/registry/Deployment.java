package dev.tidings.registry;

import dev.tidings.manifest.Manifest;
import java.time.Instant;

/**
 * One build of a service in one environment. During a rolling deploy, a service has two.
 *
 * @param environment where it runs
 * @param manifest what it publishes and subscribes to
 * @param instances how many instances are reporting now; with none it is quiet, and still counts
 * @param lastSeen when one last reported
 */
public record Deployment(String environment, Manifest manifest, int instances, Instant lastSeen) {
  /** The service's name. */
  public String service() {
    return manifest.service();
  }
}
