package dev.tidings.conformance.upgrade;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.jdbc.Transactions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Where things are stored.
 *
 * @param declare whether Tidings may create broker objects
 * @param database the JDBC URL of the service's PostgreSQL schema
 * @param registryDatabase that of the registry's
 * @param folder for files
 */
record Environment(
    String broker, boolean declare, String database, String registryDatabase, Path folder) {
  static final String SERVICE = "shop";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** Reads the first five of a program's arguments, as {@link #arguments} wrote them. */
  static Environment of(String[] args) {
    return new Environment(
        args[0], Boolean.parseBoolean(args[1]), args[2], args[3], Path.of(args[4]));
  }

  /** Returns the same, for an account that may create nothing. */
  Environment withoutDeclaring(String url) {
    return new Environment(url, false, database, registryDatabase, folder);
  }

  String[] arguments() {
    return new String[] {
      broker, Boolean.toString(declare), database, registryDatabase, folder.toString()
    };
  }

  Tidings.Builder bus() {
    return Tidings.builder().url(broker).service(SERVICE).set("declare", Boolean.toString(declare));
  }

  Transactions transactions() {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(database);
    return Transactions.on(source);
  }

  /** Waits for a condition, and throws if it does not come true within a minute. */
  static void await(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(20))
        .atMost(PATIENCE)
        .until(condition);
  }

  /** Waits until a group has neither waiting messages nor dead letters. */
  static void awaitEmpty(GroupQueue group) {
    await("the group is empty", () -> {
      GroupQueue.Status status = group.status().orElseThrow();
      return status.backlog() == 0 && status.deadLetters() == 0;
    });
  }
}
