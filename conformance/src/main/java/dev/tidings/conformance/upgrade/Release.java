package dev.tidings.conformance.upgrade;

import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/** A build of Tidings on which this package's programs can run. */
record Release(String name, String classPath) {
  /** The name of 0.1.0. */
  static final String FIRST = "ac9df7c";

  static final Release CURRENT = new Release("current", System.getProperty("java.class.path"));

  /** Reads {@code NAME=FILE}, where the file holds the class path of a release's modules. */
  static Release parse(String argument) throws IOException {
    String[] parts = argument.split("=", 2);
    if (parts.length < 2) {
      throw new IllegalArgumentException("Write a release as NAME=FILE, not '" + argument + "'");
    }
    Path ownClasses = Path.of(URI.create(
        Release.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    return new Release(
        parts[0],
        ownClasses + File.pathSeparator + Files.readString(Path.of(parts[1])).strip());
  }

  /** Starts a program with the environment and this release's name as its arguments. */
  ChildProcess start(Class<?> main, Environment environment, PrintStream log) {
    return ChildJvm.of(main)
        .env("CLASSPATH", classPath)
        .options("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
        .args(environment.arguments())
        .args(name)
        .onLine(line ->
            log.println(Instant.now() + " " + name + " " + main.getSimpleName() + " " + line))
        .start();
  }
}
