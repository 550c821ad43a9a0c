package dev.tidings.conformance.interop;

import dev.tidings.Contract;
import org.jspecify.annotations.Nullable;

@Contract(name = "interop.weather", version = "1.2")
record Weather(
    String location, double temperature, @Nullable Double humidity) {
  static final Weather OSLO = new Weather("Oslo", 4.5, 71.0);
  static final String OSLO_JSON = "{\"location\":\"Oslo\",\"temperature\":4.5,\"humidity\":71.0}";
}
