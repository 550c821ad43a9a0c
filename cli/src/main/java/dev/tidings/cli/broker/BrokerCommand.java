package dev.tidings.cli.broker;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Log;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.embedded.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.event.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tidings broker}. */
@Command(name = "broker", description = "Run a persistent Artemis on loopback, for development.")
public final class BrokerCommand implements Action {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port, or 0 for a free one. Default: ${DEFAULT-VALUE}.")
  int port = 61616;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder that keeps the messages. Default: ${DEFAULT-VALUE}.")
  Path data = Path.of("tidings-broker");

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) throws IOException, InterruptedException {
    if (port < 0 || port > 65_535) {
      throw Refusal.wrongCall("--port is a number from 0 to 65535, not " + port);
    }
    EmbeddedBroker broker = EmbeddedBroker.start(data, port);
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close, "tidings-broker-exit"));
    Log.show("org.apache.activemq", Level.ERROR);
    String folder = data.toAbsolutePath().normalize().toString();
    json.print(
        terminal,
        JsonOption.object().put("url", broker.url()).put("data", folder),
        "Listening on " + broker.url() + ", with its messages in " + folder + ". Ctrl-C stops it.");
    Thread.currentThread().join();
    return Exit.YES;
  }
}
