package dev.tidings.spring;

import dev.tidings.Tidings;

/** A bean that has the last word on the application's bus, before it connects. */
@FunctionalInterface
public interface TidingsCustomizer {
  /** Changes the builder, which holds the application's settings and extensions already. */
  void customize(Tidings.Builder builder);
}
