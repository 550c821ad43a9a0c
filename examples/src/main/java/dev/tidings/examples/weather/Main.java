package dev.tidings.examples.weather;

import dev.tidings.InvalidMessageException;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.examples.Demo;

/** Runs all three in one process, on whichever broker {@code TIDINGS_BROKER_URL} names. */
public final class Main {
  private Main() {}

  /** Takes no arguments. */
  public static void main(String[] args) throws InterruptedException {
    try (Tidings bus = Tidings.connect()) {
      Subscription dashboard = bus.subscribe(new Dashboard());
      Subscription alerts = bus.subscribe(new Alerts());
      Station station = bus.publisher(Station.class);

      station.report(new WeatherUpdate("Oslo", 14.5, 71.0));
      station.report(new WeatherUpdate("Lima", 22.0, null));
      station.report(new WeatherUpdate("Cairo", 38.5, 20.0));
      Demo.waitUntil(() -> dashboard.counts().handled() >= 3 && alerts.counts().handled() >= 1);

      try {
        station.report(new WeatherUpdate("Oslo", 14.5, 140.0));
      } catch (InvalidMessageException refused) {
        System.out.println("station:   refused, and nothing was sent. " + refused.getMessage());
      }
    }
  }
}
