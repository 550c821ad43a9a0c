package dev.tidings.internal.filter;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Shape;
import java.util.Map;

/** What the filter tests share. */
final class Filters {
  record Attributes(
      String type, String version, String source, String topic, Map<String, String> headers)
      implements Filter.Metadata {
    @Override
    public String header(String name) {
      return headers.get(name);
    }
  }

  static final Attributes METADATA = new Attributes(
      "order.placed",
      "1.2",
      "shop",
      "orders.eu",
      Map.of("x-trace-id", "t1", "in", "yes", "app.tenant", "acme", "two words", "2"));

  static final Shape ORDER = Contracts.of(Map.of("order/1.0.json", """
          {"type": "object", "properties": {
            "id": {"type": "integer"},
            "total": {"type": "number"},
            "discount": {"type": ["number", "null"]},
            "region": {"type": "string"},
            "paid": {"type": "boolean"},
            "priority": {"enum": [1, 2, 3]},
            "in": {"type": "string"},
            "in-stock": {"type": "boolean"},
            "größe": {"type": "string"},
            "a.b": {"type": "string"},
            "labels": {"type": "object", "additionalProperties": {"type": "string"}},
            "lines": {"type": "array", "items": {"type": "object", "properties": {"sku": {"type": "string"}}}},
            "customer": {"type": "object", "properties": {
              "tier": {"enum": ["gold", "silver", null]},
              "like": {"type": "string"}}}}}
          """))
      .get(ContractId.parse("order:1.0"))
      .shape();

  private Filters() {}

  /** Gives true, false or unknown, which is when neither the condition nor its negation matches. */
  static String truth(String where, Shape shape, String json) {
    boolean yes = Filter.compile(where, shape).matches(Json.parse(json), METADATA);
    boolean no = Filter.compile("NOT (" + where + "\n)", shape).matches(Json.parse(json), METADATA);
    return yes && no ? "both" : yes ? "true" : no ? "false" : "unknown";
  }
}
