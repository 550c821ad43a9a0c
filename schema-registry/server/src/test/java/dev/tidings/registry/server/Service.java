package dev.tidings.registry.server;

import dev.tidings.manifest.Manifest;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.manifest.Manifest.Upcasting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a manifest briefly. */
final class Service {
  private final String name;
  private final List<Publication> publishes = new ArrayList<>();
  private final List<Interest> subscribes = new ArrayList<>();
  private final List<Upcasting> upcasts = new ArrayList<>();
  private final Map<String, String> schemas = new HashMap<>();

  private String owner = "Handlers";
  private String versionField;

  private Service(String name) {
    this.name = name;
  }

  static Service service(String name) {
    return new Service(name);
  }

  /** The contract is {@code name:version}, or null. */
  Service publishes(String topic, String contract) {
    publishes.add(new Publication(topic, part(contract, 0), part(contract, 1)));
    return this;
  }

  Service reads(String topic, String contract) {
    return reads(topic, contract, name, null);
  }

  Service reads(String topic, String contract, String group, String where) {
    subscribes.add(new Interest(
        topic,
        group,
        false,
        part(contract, 0),
        part(contract, 1),
        where,
        "Handlers.on" + subscribes.size(),
        owner,
        versionField));
    return this;
  }

  /** Sets the class of the handlers that follow. */
  Service inClass(String owner) {
    this.owner = owner;
    return this;
  }

  /** Sets the version field that the handlers that follow know of. */
  Service knowing(String versionField) {
    this.versionField = versionField;
    return this;
  }

  Service upcasts(String contract, String from, String to) {
    upcasts.add(new Upcasting(contract, from, to));
    return this;
  }

  Service withFingerprint(String contract, String fingerprint) {
    schemas.put(contract, fingerprint);
    return this;
  }

  Manifest manifest() {
    return new Manifest(name, publishes, subscribes, upcasts, schemas);
  }

  private static String part(String contract, int index) {
    return contract == null ? null : contract.split(":", -1)[index];
  }
}
