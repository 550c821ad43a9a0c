package dev.tidings.registry.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** One real PostgreSQL on loopback for the whole run, with a schema of its own for each use. */
final class Postgres {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();
  private static String url;

  private Postgres() {}

  static synchronized String newDatabase() throws Exception {
    if (url == null) {
      url = start();
    }
    String schema = "registry" + SCHEMAS.incrementAndGet();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + schema);
    }
    return url + "&currentSchema=" + schema;
  }

  private static String start() throws Exception {
    Path bin = Tools.find("POSTGRES_SERVER", "postgres").toRealPath().getParent();
    Path folder = Files.createTempDirectory("tidings-postgres");
    String password = UUID.randomUUID().toString();
    Files.writeString(folder.resolve("password"), password);
    if (Tools.ROOT) {
      Tools.run(new ProcessBuilder("chown", "-R", "65534", folder.toString()));
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(bin, folder)));
    int port = Tools.freePort();
    run(
        folder,
        bin.resolve("initdb"),
        "-D",
        "data",
        "-U",
        "tidings",
        "--pwfile=password",
        "--auth=password",
        "-E",
        "UTF8",
        "--locale=C",
        "--no-sync");
    run(
        folder,
        bin.resolve("pg_ctl"),
        "start",
        "-w",
        "-D",
        "data",
        "-l",
        "log",
        "-o",
        "-h 127.0.0.1 -k '' -p " + port);
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=tidings&password=" + password;
  }

  private static void stop(Path bin, Path folder) {
    try {
      run(folder, bin.resolve("pg_ctl"), "stop", "-w", "-D", "data", "-m", "immediate");
      Tools.run(new ProcessBuilder("rm", "-rf", folder.toString()));
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** PostgreSQL does not run as root, so root hands it to the user nobody. */
  private static void run(Path folder, Path program, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(
        Tools.ROOT
            ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
            : List.of());
    command.add(program.toString());
    command.addAll(List.of(arguments));
    Tools.run(new ProcessBuilder(command).directory(folder.toFile()));
  }
}
