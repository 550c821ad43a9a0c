package dev.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sets how a group's handler, or every handler of a class, is retried before its message becomes a
 * dead letter.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Retry {
  /**
   * The least wait before each retry, such as {@code {"1s", "30s", "5m"}}; {@code "none"} for no
   * retry. Unless set, the setting {@code retry.delays}.
   */
  String[] delays() default {};

  /**
   * Exceptions that make a dead letter at once, with their subclasses, also when they are the cause
   * of another.
   */
  Class<? extends Throwable>[] never() default {};
}
