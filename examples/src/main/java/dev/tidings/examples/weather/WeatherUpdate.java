package dev.tidings.examples.weather;

import dev.tidings.Contract;
import org.jspecify.annotations.Nullable;

/** The message. Its schema is {@code contracts/weather.updated/1.0.json} on the class path. */
@Contract(name = "weather.updated", version = "1.0")
record WeatherUpdate(
    String location, double temperature, @Nullable Double humidity) {}
