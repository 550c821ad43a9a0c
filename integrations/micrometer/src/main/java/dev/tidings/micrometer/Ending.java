package dev.tidings.micrometer;

import dev.tidings.Extension;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Observes the end of a handler, whether it returns, throws or completes a stage later. */
final class Ending {
  private Ending() {}

  /** Runs a handler, and tells of its error, or of null for a success. */
  static void after(Extension.Invocation handler, Consumer<@Nullable Throwable> ended)
      throws Throwable {
    CompletionStage<?> stage;
    try {
      stage = handler.proceed();
    } catch (Throwable e) {
      ended.accept(e);
      throw e;
    }
    stage.whenComplete((value, error) -> ended.accept(error));
  }
}
