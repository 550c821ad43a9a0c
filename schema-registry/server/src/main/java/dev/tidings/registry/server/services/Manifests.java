package dev.tidings.registry.server.services;

import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Version;
import dev.tidings.manifest.Manifest;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.manifest.Manifest.Upcasting;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.server.store.Text;
import dev.tidings.tooling.Syntax;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the manifests that come in. */
public final class Manifests {
  private static final int MOST_ENTRIES = 5_000;
  private static final int LONGEST_TEXT = 10_000;

  private Manifests() {}

  /**
   * Gives the manifest with its topics and versions in their one spelling.
   *
   * @throws IllegalArgumentException naming what is wrong
   */
  public static Manifest normalize(Manifest given) {
    if (!given.service().matches("[A-Za-z0-9_.:/-]{1,200}")) {
      throw new IllegalArgumentException("'" + Text.shorten(given.service(), 80)
          + "' is not a service name, which is 1 to 200 of A-Z, a-z, 0-9 and _.:/-");
    }
    if (given.publishes().size()
            + given.subscribes().size()
            + given.upcasts().size()
            + given.schemas().size()
        > MOST_ENTRIES) {
      throw new RegistryException.WrongCall(
          413, "a manifest holds at most " + MOST_ENTRIES + " entries");
    }
    Map<String, String> schemas = new HashMap<>();
    given
        .schemas()
        .forEach((id, fingerprint) ->
            schemas.put(ContractId.parse(id).toString(), limited(fingerprint)));
    return new Manifest(
        given.service(),
        given.publishes().stream()
            .map(each -> new Publication(
                topic(each.topic()), each.contract(), version(each.contract(), each.version())))
            .toList(),
        given.subscribes().stream()
            .map(each -> new Interest(
                topic(each.topic()),
                each.group() == null ? null : Syntax.checkName("group", each.group()),
                each.ordered(),
                each.contract(),
                version(each.contract(), each.version()),
                each.where() == null ? null : limited(each.where()),
                limited(each.handler()),
                each.owner() == null ? null : limited(each.owner()),
                each.versionField() == null ? null : limited(each.versionField())))
            .toList(),
        given.upcasts().stream().map(Manifests::normalize).toList(),
        schemas);
  }

  private static Upcasting normalize(Upcasting step) {
    Version from = id(step.contract(), step.from()).version();
    Version to = Version.parse(step.to());
    if (from.major() >= to.major()) {
      throw new IllegalArgumentException("an upcaster leads to a later major, and one of "
          + step.contract() + " goes from " + from + " to " + to);
    }
    return new Upcasting(step.contract(), from.toString(), to.toString());
  }

  private static String topic(String pattern) {
    return Syntax.normalizePattern(limited(pattern));
  }

  private static String limited(String text) {
    if (text.length() > LONGEST_TEXT) {
      throw new RegistryException.WrongCall(
          413, "a text in a manifest has at most " + LONGEST_TEXT + " characters");
    }
    return text;
  }

  private static @Nullable String version(@Nullable String contract, @Nullable String version) {
    if ((contract == null) != (version == null)) {
      throw new IllegalArgumentException(
          "a contract and its version go together, and one entry has only "
              + (contract == null ? version : contract));
    }
    return contract == null || version == null
        ? null
        : id(contract, version).version().toString();
  }

  static ContractId id(String contract, String version) {
    return new ContractId(contract, Version.parse(version));
  }

  /** The version that is written, unless it is untyped. */
  public static Optional<ContractId> id(Publication sent) {
    return Optional.ofNullable(sent.contract())
        .map(name -> id(name, requireNonNull(sent.version())));
  }

  /** The version that is read, unless the handler is untyped. */
  public static Optional<ContractId> id(Interest handler) {
    return Optional.ofNullable(handler.contract())
        .map(name -> id(name, requireNonNull(handler.version())));
  }

  /** The versions that a service publishes or has a handler for. */
  public static Stream<ContractId> dependencies(Manifest manifest) {
    return Stream.concat(
            manifest.publishes().stream().map(Manifests::id),
            manifest.subscribes().stream().map(Manifests::id))
        .flatMap(Optional::stream)
        .distinct();
  }

  /** Those, and the versions on the way through its upcasters. */
  static Stream<ContractId> versions(Manifest manifest) {
    return Stream.concat(
            dependencies(manifest),
            manifest.upcasts().stream()
                .flatMap(step ->
                    Stream.of(id(step.contract(), step.from()), id(step.contract(), step.to()))))
        .distinct();
  }
}
