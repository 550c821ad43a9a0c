package dev.tidings.internal.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Shows that the simulation can fail. Each row switches off one guard, by compiling a state machine
 * with one piece of its source replaced, and the rule that the guard keeps must then be broken.
 */
class GuardsTest {
  private static final Path SOURCES = Path.of("src/main/java/dev/tidings/internal");
  private static final int MOST_SEEDS = 20_000;

  @ParameterizedTest(name = "rule {0}: {1}")
  @CsvSource(delimiter = '~', textBlock = """
      1 ~ the original waits for its copy ~ receive/machine/Attempts ~ if (job.copies > 0) { ~ if (false) {
      1 ~ only the broker's word confirms ~ publish/machine/SendMachine ~ entry.answer = Answer.REJECTED; ~ entry.answer = Answer.CONFIRMED;
      2 ~ recorded starts are the evidence ~ receive/machine/Attempts ~ earlierStarts < ReceiveMachine.MOST_STARTS ~ job.deliveries < 5
      2 ~ a suspect runs alone ~ receive/machine/Scheduler ~ return isIsolated(job) && job.state ~ return !job.suspect || isIsolated(job) && job.state
      2 ~ a suspect narrows the window ~ receive/machine/Consumer ~ isolating |= job.suspect; ~ ;
      3 ~ a handler starts only with the turn ~ receive/machine/Scheduler ~ && now < consumer.turnUntil; ~ ;
      3 ~ a successor waits out the lease ~ receive/machine/Scheduler ~ effects.isDue(consumer.turnFrom, now) && ~ true &&
      3 ~ what follows a resent message is resent ~ publish/machine/SendMachine ~ written.forEach(entry -> entry.resends++); ~ written.forEach(entry -> entry.resends++); written.forEach(this::confirm); remove(written, entry -> entry.reported);
      4 ~ closing waits for the handlers ~ receive/machine/FlowControl ~ Policy.Mode.BROADCAST || !consumer.isBusy(now) ~ Policy.Mode.BROADCAST || true
      4 ~ the window goes back before the broker takes it ~ receive/machine/FlowControl ~ consumer.block = Block.EXPIRY; ~ ;
      5 ~ credit runs out at the memory bound ~ receive/machine/Consumer ~ sizer.overflowed(bytes / jobs.size()); ~ ;
      6 ~ what does not fit is spooled ~ receive/machine/ReceiveMachine ~ if (!job.onHeap) { ~ if (false) {
      6 ~ a lack of memory spends no attempt ~ receive/machine/Attempts ~ failure.outOfMemory && !wasExclusive ~ false
      7 ~ what waits too long goes back ~ receive/machine/FlowControl ~ && isHoarding(consumer, now) ~ && false
      8 ~ an outage slows the consumer ~ receive/machine/Outage ~ return pace == 0 ? 0 : nextStart; ~ return 0;
      8 ~ an outage parks nothing ~ receive/machine/Attempts ~ Failed.Verdict.EXHAUSTED && !down ~ Failed.Verdict.EXHAUSTED
      9 ~ a stall shows in health ~ receive/machine/HealthCheck ~ return stall != null ~ return false
      9 ~ retries do not make way for ever ~ receive/machine/Outage ~ && now < Math.max(nextStart, lastFinish) + search; ~ ;
      9 ~ every publish ends on time ~ publish/machine/SendMachine ~ entries().filter(entry -> now >= entry.deadline) ~ entries().takeWhile(entry -> now >= entry.deadline)
      """)
  void aMissingGuardIsFound(
      int rule, String guard, String file, String code, String without, @TempDir Path folder)
      throws Exception {
    Path source = SOURCES.resolve(file + ".java");
    Matcher place = Pattern.compile(
            Arrays.stream(code.split(" ")).map(Pattern::quote).collect(Collectors.joining("\\s+")))
        .matcher(Files.readString(source));
    assertThat(place.results()).as("places of %s", code).hasSize(1);
    Path changed = folder.resolve(source.getFileName());
    Files.writeString(changed, place.replaceFirst(Matcher.quoteReplacement(without)));
    compile(changed, folder);

    try (URLClassLoader loader = withClassesOf(folder)) {
      Method breach = loader.loadClass(Simulation.class.getName()).getMethod("breach", long.class);
      String found = "";
      for (long seed = 0; seed < MOST_SEEDS && !found.startsWith("rule " + rule); seed++) {
        found = ((Optional<?>) breach.invoke(null, seed)).map(String::valueOf).orElse(found);
      }
      assertThat(found).as(guard).startsWith("rule " + rule);
    }
  }

  private static void compile(Path source, Path folder) {
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    int status = ToolProvider.getSystemJavaCompiler()
        .run(
            null,
            errors,
            errors,
            "-proc:none",
            "-cp",
            classPath,
            "-d",
            folder.toString(),
            source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }

  /** Loads the project's classes afresh, with those in the folder first. */
  private static URLClassLoader withClassesOf(Path folder) throws Exception {
    URL[] places = {
      folder.toUri().toURL(),
      Path.of("target/classes").toUri().toURL(),
      Path.of("target/test-classes").toUri().toURL()
    };
    return new URLClassLoader(places, ClassLoader.getPlatformClassLoader());
  }
}
