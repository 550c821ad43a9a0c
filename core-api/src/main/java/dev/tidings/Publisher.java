package dev.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface that {@link Tidings#publisher} implements.
 *
 * <p>Each abstract method takes a payload or a {@code List} of them, and then a
 * {@link PublishOptions} if it likes. One that returns {@code void} or {@link Receipt} (for a list,
 * {@code List<Receipt>}) waits until the broker has stored the message. One that returns a
 * {@code CompletableFuture} or {@code CompletionStage} of those does not wait.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Publisher {
  /**
   * Whether messages are stored in the caller's database transaction, and published if and only if
   * that commits. It needs the outbox of {@code tidings-jdbc}. Such methods return once the message
   * is stored, so none returns a future.
   */
  boolean outbox() default false;
}
