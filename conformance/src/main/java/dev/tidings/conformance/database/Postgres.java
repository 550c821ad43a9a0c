package dev.tidings.conformance.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One real PostgreSQL on loopback for the life of this JVM, with a schema for each use. */
public final class Postgres {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private static @Nullable String url;
  private static int schemas;

  private Postgres() {}

  /** Gives the JDBC URL, with a superuser's credentials, of a new and empty schema. */
  public static synchronized String newDatabase() {
    try {
      url = url != null ? url : start();
      String schema = "use" + ++schemas;
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE SCHEMA " + schema);
      }
      return url + "&currentSchema=" + schema;
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("PostgreSQL is not to be had", e);
    }
  }

  private static String start() throws IOException {
    String server = System.getenv("POSTGRES_SERVER");
    if (server == null) {
      throw new IllegalStateException(
          "POSTGRES_SERVER is not set. Use scripts/test, which installs what the tests need.");
    }
    Path program = Path.of(server).toRealPath();
    String initdb = program.resolveSibling("initdb").toString();
    String control = program.resolveSibling("pg_ctl").toString();
    Path folder = Files.createTempDirectory("tidings-postgres");
    String password = UUID.randomUUID().toString();
    Files.writeString(folder.resolve("password"), password);
    if (ROOT) {
      run(folder, List.of("chown", "-R", "65534", folder.toString()));
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(control, folder)));
    int port = freePort();
    run(
        folder,
        unprivileged(
            initdb,
            "--pgdata=data",
            "--username=tidings",
            "--pwfile=password",
            "--auth=password",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync"));
    String options = "--options=-h 127.0.0.1 -k '' -p " + port;
    run(folder, unprivileged(control, "start", "--wait", "--pgdata=data", "--log=log", options));
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=tidings&password=" + password;
  }

  private static void stop(String control, Path folder) {
    try {
      run(folder, unprivileged(control, "stop", "--wait", "--pgdata=data", "--mode=immediate"));
      run(folder, List.of("rm", "-rf", folder.toString()));
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** PostgreSQL does not run as root, so root hands it to the user nobody. */
  private static List<String> unprivileged(String... command) {
    List<String> all = new ArrayList<>(
        ROOT ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups") : List.of());
    all.addAll(List.of(command));
    return all;
  }

  private static void run(Path folder, List<String> command) throws IOException {
    Process process = new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed:\n" + output);
    }
  }
}
