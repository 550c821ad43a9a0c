package dev.tidings.benchmarks.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** What a peer does to a message, with Jackson and networknt called directly. It parses once. */
public final class RawCodec {
  /** The topic of every message that has no reason for another. */
  public static final String TOPIC = "bench.event";

  static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
          .recyclerPool(JsonRecyclerPools.threadLocalPool())
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build())
      .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
      .changeDefaultPropertyInclusion(
          usual -> usual.withValueInclusion(JsonInclude.Include.NON_NULL))
      .build();

  private final Cargo.Kind kind;
  private final ObjectReader trees = MAPPER.readerFor(JsonNode.class);
  private final ObjectWriter treeWriter = MAPPER.writerFor(JsonNode.class);
  private final ObjectReader reader;
  private final ObjectWriter writer;
  private final @Nullable Schema schema;
  private final Map<String, Object> fixedHeaders = new HashMap<>();
  private final String idHeader;
  private final String timeHeader;

  /** Makes one whose CloudEvents headers have this prefix. */
  public RawCodec(Cargo cargo, String prefix) {
    kind = cargo.kind();
    reader = MAPPER.readerFor(kind.type());
    writer = MAPPER.writerFor(kind.type());
    String contract = kind.contract();
    schema = contract == null ? null : load(contract);
    fixedHeaders.put(prefix + "specversion", "1.0");
    fixedHeaders.put(prefix + "source", "bench");
    fixedHeaders.put(prefix + "type", requireNonNullElse(contract, "tidings.json"));
    fixedHeaders.put(prefix + "topic", TOPIC);
    if (contract != null) {
      fixedHeaders.put(prefix + "dataschema", "urn:tidings:" + contract + ":1.0");
    }
    idHeader = prefix + "id";
    timeHeader = prefix + "time";
  }

  private static Schema load(String contract) {
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build();
    try (InputStream file =
        RawCodec.class.getResourceAsStream("/contracts/" + contract + "/1.0.json")) {
      return SchemaRegistry.withDefaultDialect(
              SpecificationVersion.DRAFT_2020_12, registry -> registry.schemaRegistryConfig(config))
          .getSchema(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the headers that Tidings sends, for a new message. */
  public Map<String, Object> headers() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    Map<String, Object> headers = new HashMap<>(fixedHeaders);
    headers.put(idHeader, new UUID(random.nextLong(), random.nextLong()).toString());
    headers.put(timeHeader, Instant.now().toString());
    return headers;
  }

  /** Validates a payload, and gives its body. */
  public byte[] encode(Object payload) {
    return switch (kind) {
      case TEXT -> ((String) payload).getBytes(UTF_8);
      case TREE -> treeWriter.writeValueAsBytes(payload);
      case ORDER, SURVEY -> treeWriter.writeValueAsBytes(validated(writer.valueToTree(payload)));
    };
  }

  /** Validates a body, and gives its payload. */
  public Object decode(byte[] body) {
    return switch (kind) {
      case TEXT -> new String(body, UTF_8);
      case TREE -> trees.readValue(body);
      case ORDER, SURVEY -> reader.readValue(validated(trees.readValue(body)));
    };
  }

  private JsonNode validated(JsonNode tree) {
    if (!requireNonNull(schema).validate(tree, OutputFormat.BOOLEAN)) {
      throw new IllegalArgumentException(schema.validate(tree).toString());
    }
    return tree;
  }
}
