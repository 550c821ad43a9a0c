package dev.tidings.registry.server.api;

import dev.tidings.registry.server.access.Guard;
import dev.tidings.registry.server.schemas.Schemas;
import dev.tidings.registry.server.services.Fleet;
import dev.tidings.registry.server.services.Lifecycle;
import dev.tidings.registry.server.store.Database;
import java.time.Duration;

/** The parts of a registry, which the API and the console share. */
public record Registry(
    Database database, Schemas schemas, Fleet fleet, Lifecycle lifecycle, Guard guard) {
  /** Puts the parts together. */
  public static Registry of(Database database, Duration heartbeat, Guard guard) {
    Fleet fleet = new Fleet(database, heartbeat);
    return new Registry(
        database, new Schemas(database), fleet, new Lifecycle(database, fleet), guard);
  }
}
