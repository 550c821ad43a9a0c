package dev.tidings.conformance.delivery;

import dev.tidings.conformance.rig.ChildJvm;
import dev.tidings.conformance.rig.ChildProcess;
import dev.tidings.conformance.stage.Stage;

/** Runs a program that uses Tidings in a process that a test can kill. */
public final class Service {
  private Service() {}

  /**
   * Starts it on the stage's broker, with the stage's channel as its argument.
   *
   * @param options for the JVM, such as {@code -Dtidings.retry.delays=1s}
   */
  public static ChildProcess start(Stage stage, Class<?> main, String... options) {
    return stage.closeLater(ChildJvm.of(main)
        .options("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
        .options("-Dtidings.broker.url=" + stage.broker().url())
        .options(options)
        .args(stage.channel())
        .start());
  }
}
