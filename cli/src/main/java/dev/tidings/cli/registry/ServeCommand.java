package dev.tidings.cli.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.TidingsException;
import dev.tidings.cli.input.Input;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Log;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.registry.server.RegistryServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Run the registry, with its HTTP API and web console.")
final class ServeCommand implements Action {
  private static final String DATABASE = "REGISTRY_DATABASE_URL";
  private static final String TOKENS = "REGISTRY_TOKENS";
  private static final int MOST_BYTES = 1 << 20;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port, or 0 for a free one. Default: ${DEFAULT-VALUE}.")
  int port = 8081;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen. Beyond loopback it needs tokens. Default: ${DEFAULT-VALUE}.")
  String host = "127.0.0.1";

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder of its SQLite database. Default: tidings-registry.")
  @Nullable
  Path data;

  @Option(
      names = "--database-file",
      paramLabel = "FILE",
      description =
          "A file that holds jdbc:postgresql://HOST/DATABASE?user=NAME&password=SECRET, to use PostgreSQL. Default: the URL in "
              + DATABASE + ".")
  @Nullable
  String databaseFile;

  @Option(
      names = "--tokens-file",
      paramLabel = "FILE",
      description =
          "Lines of NAME ROLE SECRET, where ROLE is read, report or write. Default: the lines in "
              + TOKENS + ".")
  @Nullable
  String tokensFile;

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) throws IOException, InterruptedException {
    Optional<String> database = secret(databaseFile, DATABASE, terminal);
    Optional<String> tokens = secret(tokensFile, TOKENS, terminal);
    if (database.isPresent() && data != null) {
      throw Refusal.wrongCall(
          "give --data or " + (databaseFile == null ? DATABASE : "--database-file") + ", not both");
    }
    Path folder =
        requireNonNullElse(data, Path.of("tidings-registry")).toAbsolutePath().normalize();
    RegistryServer.Builder builder = RegistryServer.builder().host(host).port(port);
    database.ifPresentOrElse(builder::database, () -> builder.data(folder));
    database.ifPresent(terminal::hideSecretsOf);
    tokens.ifPresent(builder::tokens);

    RegistryServer server = start(builder);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close, "tidings-registry-exit"));
    Log.show("", Level.WARN);
    json.print(
        terminal,
        JsonOption.object()
            .put("url", server.url().toString())
            .put("data", database.isPresent() ? null : folder.toString()),
        "The registry and its console are at " + server.url() + ", with their data in "
            + (database.isPresent() ? "PostgreSQL" : folder) + ". Ctrl-C stops it.");
    server.join();
    return Exit.YES;
  }

  private static RegistryServer start(RegistryServer.Builder builder) {
    try {
      return builder.start();
    } catch (TidingsException e) {
      throw Refusal.wrongCall(String.valueOf(e.getMessage()));
    }
  }

  /**
   * An empty variable is passed on, to be refused: a secret that failed to arrive must not leave
   * the registry open.
   */
  private static Optional<String> secret(@Nullable String file, String variable, Terminal terminal)
      throws IOException {
    if (file == null) {
      return Optional.ofNullable(System.getenv(variable)).map(String::strip);
    }
    try (InputStream in = Input.open(file, terminal)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw Refusal.wrongCall(Input.name(file) + " is over the limit of 1 MB");
      }
      return Optional.of(new String(bytes, UTF_8).replace("\uFEFF", "").stripTrailing());
    }
  }
}
