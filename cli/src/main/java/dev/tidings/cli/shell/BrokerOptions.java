package dev.tidings.cli.shell;

import dev.tidings.Tidings;
import dev.tidings.contracts.Contracts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that talks to a broker. */
public final class BrokerOptions {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "amqp://host for RabbitMQ, tcp://host:61616 for Artemis. Default: TIDINGS_BROKER_URL.")
  @Nullable
  String url;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Any setting, such as connect.timeout=30s.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Mixin
  ContractsOption contracts = new ContractsOption();

  private final Map<String, String> defaults =
      new HashMap<>(Map.of("service", "tidings-cli", "connect.timeout", "5s"));

  /** Gives the {@code --contracts} option, which is one of these. */
  public ContractsOption contracts() {
    return contracts;
  }

  /** Returns the contracts that the bus is given, which may be none. */
  public Contracts contractsAtHand() {
    return Stream.of("contracts.dir", "tidings.contracts.dir")
        .flatMap(key -> Stream.ofNullable(settings.get(key)))
        .filter(folder -> !folder.isBlank())
        .map(Path::of)
        .findFirst()
        .or(contracts::folder)
        .map(Contracts::inFolder)
        .orElseGet(() -> Contracts.of(Map.of()));
  }

  /** Changes a setting's default for this command. Whatever the user sets still wins. */
  public BrokerOptions byDefault(String key, String value) {
    defaults.put(key, value);
    return this;
  }

  /** Gives a builder with every setting in place. */
  public Tidings.Builder builder() {
    Tidings.Builder builder = Tidings.builder();
    defaults.forEach((key, value) -> {
      if (Ambient.setting(key).isEmpty()) {
        builder.set(key, value);
      }
    });
    contracts.folder().ifPresent(folder -> builder.set("contracts.dir", folder.toString()));
    // A command is no service, whatever registry the environment names.
    builder.set("registry.url", "");
    settings.forEach(builder::set);
    if (url == null) {
      return builder;
    }
    // An unset shell variable must not send a command to whichever broker the settings name.
    if (url.isBlank()) {
      throw Refusal.wrongCall("--url is empty");
    }
    return builder.url(url);
  }

  /** Connects. */
  public Tidings connect() {
    return builder().connect();
  }
}
