package dev.tidings.conformance.manual;

import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.manifest.Manifest;
import java.time.Instant;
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

  abstract void print(String reason, byte[] body);
}
