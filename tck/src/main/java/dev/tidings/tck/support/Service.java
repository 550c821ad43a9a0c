package dev.tidings.tck.support;

import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;

/** Runs a program that uses Tidings in a process that a test can kill. */
public final class Service {
  private Service() {}

  /**
   * Starts it on the stage's broker, with the stage's channel as its argument.
   *
   * @param options for the JVM, such as {@code -Dtidings.retry.delays=1s}
   */
  public static ChildProcess start(BaseStage stage, Class<?> main, String... options) {
    return stage.closeLater(ChildJvm.of(main)
        .options("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
        .options("-Dslf4j.provider=org.slf4j.simple.SimpleServiceProvider")
        .options("-Dtidings.broker.url=" + stage.url())
        .options(options)
        .args(stage.channel())
        .start());
  }
}
