package dev.tidings.examples.weather;

import dev.tidings.Publish;
import dev.tidings.Publisher;

/** Tidings implements this. A call returns once the broker has stored the message. */
@Publisher
interface Station {
  @Publish(topic = "weather.{location}")
  void report(WeatherUpdate update);
}
