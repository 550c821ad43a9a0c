package dev.tidings.examples.weather;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;

/** A group: its instances share the updates, and the broker keeps them while all are away. */
@Subscriber(group = "alerts")
class Alerts {
  @Subscribe(topic = "weather.*", where = "temperature > 30")
  void warn(WeatherUpdate update) {
    System.out.println("alerts:    heat warning for " + update.location());
  }
}
