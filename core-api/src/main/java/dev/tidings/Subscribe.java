package dev.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a handler. It takes a payload, and then a {@link Delivery} if it likes. It returns nothing,
 * or a {@code CompletionStage} that is waited for.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Subscribe {
  /**
   * A pattern: {@code *} is one word, and a last {@code #} any number. Unless set, the contract's
   * name.
   */
  String topic() default "";

  /**
   * A content filter in JMS selector syntax, such as {@code customer.tier = 'gold' AND total >
   * 100}.
   */
  String where() default "";

  /**
   * The name by which retries remember whether this handler has succeeded. Unless set, it is made
   * of the class, method and payload, as in {@code Alerts.on(WeatherUpdate)}.
   */
  String name() default "";
}
