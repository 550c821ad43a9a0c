package dev.tidings.registry.reporter;

import dev.tidings.manifest.Reporter;

/** Reports over HTTP, on a thread of its own. */
public final class RegistryReporter implements Reporter {
  /** Called by {@link java.util.ServiceLoader}. */
  public RegistryReporter() {}

  @Override
  public Reporting start(Service service) {
    Heartbeat heartbeat = new Heartbeat(service);
    heartbeat.start();
    return heartbeat;
  }
}
