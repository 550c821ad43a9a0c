package dev.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Sets the topic of a {@link Publisher} method. Without it the topic is the contract's name. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Publish {
  /**
   * Dotted words. After the first, {@code {field}} or {@code {nested.field}} stands for a value of
   * the payload.
   */
  String topic() default "";
}
