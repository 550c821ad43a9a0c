package dev.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Ties a record or bean to the JSON Schema {@code contracts/<name>/<version>.json}. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Contract {
  /** The contract's name, in dotted words. It is also the default topic. */
  String name();

  /**
   * The version that this class reads and writes: {@code MAJOR.MINOR} or {@code MAJOR.MINOR.PATCH}.
   */
  String version();
}
