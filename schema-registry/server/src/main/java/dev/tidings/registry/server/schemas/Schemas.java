package dev.tidings.registry.server.schemas;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.compatibility.Comparison;
import dev.tidings.contracts.compatibility.Compatibility;
import dev.tidings.contracts.compatibility.Finding;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.server.store.Database;
import java.util.function.Supplier;

/**
 * Loads and compares schemas. A version never changes, so what is remembered here under its
 * fingerprint cannot go stale, whatever other servers do.
 */
public final class Schemas {
  /** In characters of schema text, which takes some tens of times as much once loaded. */
  private static final long MOST_LOADED = 8_000_000;

  private static final long MOST_VERDICTS = 20_000;

  private record Key(ContractId id, String fingerprint) {}

  private record Pair(Key first, Key second, ContractSettings settings) {}

  /** A version that is loaded only if a verdict on it is not at hand. */
  public record Handle(ContractId id, String fingerprint, Supplier<ContractSchema> schema) {
    /** One that is loaded already. */
    public static Handle of(ContractSchema schema) {
      return new Handle(schema.id(), schema.fingerprint(), () -> schema);
    }

    private Key key() {
      return new Key(id, fingerprint);
    }
  }

  private final Database database;
  private final Cache<Key, ContractSchema> loaded = Caffeine.newBuilder()
      .maximumWeight(MOST_LOADED)
      .weigher((Key key, ContractSchema schema) ->
          schema.files().values().stream().mapToInt(String::length).sum())
      .build();
  private final Cache<Pair, Comparison> comparisons =
      Caffeine.newBuilder().maximumSize(MOST_VERDICTS).build();
  private final Cache<Pair, Finding> findings =
      Caffeine.newBuilder().maximumSize(MOST_VERDICTS).build();

  /** Makes one that remembers nothing yet. */
  public Schemas(Database database) {
    this.database = database;
  }

  /** A registered version's schema. Call it outside any transaction. */
  public ContractSchema load(ContractVersion version) {
    return loaded.get(
        new Key(version.id(), version.fingerprint()),
        key -> Contracts.of(database.read(tables -> tables.contracts().files(key.id())))
            .get(key.id()));
  }

  /** A registered version, to be loaded when needed. */
  public Handle handle(ContractVersion version) {
    return new Handle(version.id(), version.fingerprint(), () -> load(version));
  }

  /** Compares two versions both ways. */
  public Comparison compare(Handle old, Handle next, ContractSettings settings) {
    return comparisons.get(
        new Pair(old.key(), next.key(), settings),
        pair -> Compatibility.compare(old.schema().get(), next.schema().get(), settings));
  }

  /** Whether the reader accepts all that the writer may send. */
  public Finding canRead(
      ContractVersion writer, ContractVersion reader, ContractSettings settings) {
    return findings.get(
        new Pair(handle(writer).key(), handle(reader).key(), settings),
        pair -> Compatibility.canRead(load(writer), load(reader), settings));
  }
}
