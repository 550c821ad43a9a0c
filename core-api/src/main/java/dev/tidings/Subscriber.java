package dev.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a class of {@link Subscribe} methods. It must say {@link #group} or {@link #broadcast}. */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Subscriber {
  /** The durable group. Each group gets every message, and its instances share the work. */
  String group() default "";

  /** Whether to get every message while online, with no backlog, retries or dead letters. */
  boolean broadcast() default false;

  /**
   * Whether messages with the same {@link Key} are handled one after another, in order. One
   * instance of the group is active and the others stand by. This is fixed when the group is
   * created.
   */
  boolean ordered() default false;

  /** How many messages this instance handles at once. Unless set, 1, or 4 for an ordered group. */
  int concurrency() default 0;

  /**
   * Whether the group, if it is new, first handles its channels' history and then carries on live
   * with no gap.
   */
  boolean fromHistory() default false;

  /**
   * Whether each handler's database effects happen once for a message, however often it is
   * delivered. It needs a group, and the inbox of {@code tidings-jdbc}.
   */
  boolean inbox() default false;
}
