package dev.tidings.manifest;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a service publishes and subscribes to. Its lists are sorted, so equal services give equal
 * manifests.
 *
 * @param service the service's name
 * @param publishes what it sends
 * @param subscribes what it receives
 * @param upcasts the earlier versions that it turns into later ones
 * @param schemas the fingerprint of its own copy of each schema, by {@code name:version}
 */
public record Manifest(
    String service,
    List<Publication> publishes,
    List<Interest> subscribes,
    List<Upcasting> upcasts,
    Map<String, String> schemas) {

  /** Sorts and copies. */
  public Manifest {
    publishes = sorted(publishes);
    subscribes = sorted(subscribes);
    upcasts = sorted(upcasts);
    schemas = Collections.unmodifiableMap(new TreeMap<>(schemas));
  }

  private static <T> List<T> sorted(List<T> items) {
    return items.stream()
        .distinct()
        .sorted(Comparator.comparing(Object::toString))
        .toList();
  }

  /**
   * One thing that is sent.
   *
   * @param topic the topic as a pattern: a word that holds a {@code {field}} is {@code *}
   * @param contract the contract's name; null for text or untyped JSON
   * @param version the version that is written
   */
  public record Publication(
      String topic, @Nullable String contract, @Nullable String version) {}

  /**
   * One handler.
   *
   * @param topic its pattern
   * @param group its group; null for a broadcast
   * @param ordered whether the group is ordered
   * @param contract the contract's name; null for an untyped handler
   * @param version the version that it reads
   * @param where its content filter
   * @param handler its name
   * @param owner its class, within which the handlers of different majors stand in for one another
   * @param versionField the {@code version-field} in its own copy of the contract's settings
   */
  public record Interest(
      String topic,
      @Nullable String group,
      boolean ordered,
      @Nullable String contract,
      @Nullable String version,
      @Nullable String where,
      String handler,
      @Nullable String owner,
      @Nullable String versionField) {}

  /**
   * One upcaster.
   *
   * @param contract the contract's name
   * @param from the version that it reads
   * @param to the version that it gives
   */
  public record Upcasting(String contract, String from, String to) {}
}
