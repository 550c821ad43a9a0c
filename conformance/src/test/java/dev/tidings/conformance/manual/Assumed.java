package dev.tidings.conformance.manual;

import dev.tidings.Extension;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.manifest.Manifest;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import java.sql.Connection;
import java.time.Instant;
import javax.sql.DataSource;
import org.slf4j.Logger;
import tools.jackson.databind.JsonNode;

/** The reader's own names, which the manual's fragments use without declaring them. */
abstract class Assumed {
  record WeatherUpdate(String location, double temperature) {}

  record Order() {}

  record OrderPlaced() {}

  record ParcelV1() {}

  record Parcel() {}

  record Billing() {}

  record TenantContext() implements Extension {}

  Tidings bus;
  Topic<String> news;
  JsonNode tree;
  byte[] bytes;
  String id;
  String token;
  Manifest manifest;
  Instant outageStart;
  Instant lastMonth;
  Logger log;
  OrderPlaced order;
  DataSource dataSource;
  MeterRegistry meterRegistry;
  Tracer tracer;
  Propagator propagator;

  static void insertOrder(Connection connection, OrderPlaced order) {}

  static void insertBill(Connection connection, OrderPlaced order) {}

  static void print(String reason, byte[] body) {}
}
