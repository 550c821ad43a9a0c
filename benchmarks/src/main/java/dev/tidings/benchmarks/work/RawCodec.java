package dev.tidings.benchmarks.work;

import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** What a peer does to a message, with Jackson and networknt called directly. It parses once. */
public final class RawCodec {
  private final JsonMapper mapper =
      JsonMapper.builder().enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();
  private final ObjectReader orders = mapper.readerFor(Order.class);
  private final Schema schema;
  private final Map<String, Object> fixedHeaders;
  private final String idHeader;
  private final String timeHeader;

  /** Makes one whose CloudEvents headers have this prefix. */
  public RawCodec(String prefix) throws IOException {
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build();
    try (InputStream file =
        RawCodec.class.getResourceAsStream("/contracts/" + Order.CONTRACT + "/1.0.json")) {
      schema = SchemaRegistry.withDefaultDialect(
              SpecificationVersion.DRAFT_2020_12, registry -> registry.schemaRegistryConfig(config))
          .getSchema(file);
    }
    fixedHeaders = Map.of(
        prefix + "specversion",
        "1.0",
        prefix + "source",
        "bench",
        prefix + "type",
        Order.CONTRACT,
        prefix + "dataschema",
        "urn:tidings:" + Order.CONTRACT + ":1.0",
        prefix + "topic",
        Order.CONTRACT);
    idHeader = prefix + "id";
    timeHeader = prefix + "time";
  }

  /** Gives the headers that Tidings sends, for a new message. */
  public Map<String, Object> headers() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    Map<String, Object> headers = new HashMap<>(fixedHeaders);
    headers.put(idHeader, new UUID(random.nextLong(), random.nextLong()).toString());
    headers.put(timeHeader, Instant.now().toString());
    return headers;
  }

  public byte[] encode(Order order) {
    return mapper.writeValueAsBytes(validated(mapper.valueToTree(order)));
  }

  public Order decode(byte[] body) {
    return orders.readValue(validated(mapper.readTree(body)));
  }

  private JsonNode validated(JsonNode tree) {
    if (!schema.validate(tree, OutputFormat.BOOLEAN)) {
      throw new IllegalArgumentException(schema.validate(tree).toString());
    }
    return tree;
  }
}
