package dev.tidings.conformance.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.conformance.database.Postgres;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.rig.User;
import dev.tidings.tck.rig.ChildProcess;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** The checks of one release on one broker, which are one column of the table. */
final class Upgrade {
  private final Release release;
  private final BrokerKind kind;
  private final boolean declare;
  private final Map<String, String> cells = new LinkedHashMap<>();
  private final List<String> breaches = new ArrayList<>();

  /**
   * Creates the checks. Without {@code declare}, the current code has no right to create anything.
   */
  Upgrade(Release release, BrokerKind kind, boolean declare) {
    this.release = release;
    this.kind = kind;
    this.declare = declare;
  }

  String title() {
    return kind.name().toLowerCase(Locale.ROOT) + (declare ? "" : ", declare=false");
  }

  /** Returns the outcome of each check, by its name. */
  Map<String, String> cells() {
    return cells;
  }

  List<String> breaches() {
    return breaches;
  }

  /** Runs the checks on a new broker and database, with a new folder under this one. */
  void run(Path logs) throws IOException {
    Path folder = Files.createTempDirectory(
        Files.createDirectories(logs),
        release.name() + "-" + title().replaceAll("\\W+", "-") + "-");
    try (PrintStream log = new PrintStream(folder.resolve("processes.log").toFile(), UTF_8);
        TestBroker broker = kind.start(Options.defaults().withUsers())) {
      Environment old = new Environment(
          broker.url(User.ADMIN), true, Postgres.newDatabase(), Postgres.newDatabase(), folder);
      Environment current = declare ? old : old.withoutDeclaring(broker.url(User.RESTRICTED));
      storeAndOpen(old, current, log);
      runSideBySide(old, current, log);
      log.println(broker + " logged:\n" + broker.log());
    }
  }

  private void storeAndOpen(Environment old, Environment current, PrintStream log) {
    try (ChildProcess store = release.start(StoreMain.class, old, log)) {
      if (store.awaitExit() != 0) {
        breaches.add(
            "The release could not store everything; see processes.log in " + old.folder());
      }
    }
    for (Format format : Format.all()) {
      if (format.existsIn(release.name())) {
        check(
            format.name(),
            log,
            () -> compare(
                Files.readAllLines(StoreMain.expectations(old, format)), format.open(current)));
      }
    }
  }

  private void runSideBySide(Environment old, Environment current, PrintStream log) {
    try (SideBySide both = new SideBySide(release, old, current, log)) {
      Map<String, Callable<String>> steps = new LinkedHashMap<>();
      steps.put("Side by side", both::start);
      for (SideBySide.HandOver how : SideBySide.HandOver.values()) {
        steps.put(
            "  hand-overs by " + how.name().toLowerCase(Locale.ROOT),
            () -> both.handOverBothWays(how));
      }
      steps.put("  retries", both::retries);
      steps.put("  dead letters", both::deadLetters);
      for (Map.Entry<String, Callable<String>> step : steps.entrySet()) {
        // Each step builds on the one before.
        if (!check(step.getKey(), log, step.getValue())) {
          break;
        }
      }
    }
  }

  private boolean check(String name, PrintStream log, Callable<String> check) {
    try {
      cells.put(name, "ok, " + check.call());
      return true;
    } catch (Exception e) {
      e.printStackTrace(log);
      cells.put(name, "FAILED");
      breaches.add(name.strip() + ": " + e);
      return false;
    }
  }

  private static String compare(List<String> expected, List<String> found) {
    if (expected.isEmpty()) {
      throw new IllegalStateException("nothing was stored");
    }
    int at = Arrays.mismatch(expected.toArray(), found.toArray());
    if (at >= 0) {
      throw new IllegalStateException("line " + (at + 1) + " of " + expected.size() + " should be "
          + line(expected, at) + " but is " + line(found, at));
    }
    return expected.size() + " equal";
  }

  private static String line(List<String> lines, int index) {
    return index < lines.size() ? "<" + lines.get(index) + ">" : "absent";
  }
}
