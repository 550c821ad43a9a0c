package dev.tidings.registry.server.store;

import java.time.Instant;

/**
 * The last report of one process.
 *
 * @param id the process's id, or {@link #DECLARED}
 * @param digest the hash of its manifest
 * @param since when its present unbroken run of reports began
 * @param stopped whether it said that it was stopping
 */
public record Instance(
    String service,
    String environment,
    String id,
    String digest,
    Instant since,
    Instant lastSeen,
    boolean stopped) {
  /** The id under which a deployment job's report is kept. */
  public static final String DECLARED = "";
}
