package dev.tidings.spring.forgot;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;

/** A subscriber whose author forgot to make it a bean. */
@Subscriber(group = "forgetful")
public class Forgetful {
  @Subscribe(topic = "news")
  void on(String text) {}
}
