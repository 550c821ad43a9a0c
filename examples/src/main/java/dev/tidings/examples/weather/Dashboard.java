package dev.tidings.examples.weather;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;

/** A broadcast: every running dashboard gets every update, and none is kept while it is away. */
@Subscriber(broadcast = true)
class Dashboard {
  @Subscribe(topic = "weather.*")
  void show(WeatherUpdate update) {
    System.out.println("dashboard: " + update.location() + " has " + update.temperature() + " C");
  }
}
