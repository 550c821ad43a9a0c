package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Ambient;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.RegistryJson;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that calls the registry, and the printing of its answers. */
final class RegistryOptions {
  @Option(
      names = "--registry",
      paramLabel = "URL",
      description =
          "Such as http://127.0.0.1:8081. Default: TIDINGS_REGISTRY_URL. A token goes in TIDINGS_REGISTRY_TOKEN.")
  @Nullable
  String url;

  @Mixin
  JsonOption json = new JsonOption();

  RegistryClient client() {
    // An unset shell variable must not send a command to whichever registry the settings name.
    if (url != null && url.isBlank()) {
      throw Refusal.wrongCall("--registry is empty");
    }
    return RegistryClient.at(
            Optional.ofNullable(url)
                .or(() -> Ambient.setting("registry.url"))
                .orElseThrow(
                    () -> Refusal.wrongCall(
                        "name the registry with --registry or TIDINGS_REGISTRY_URL; 'tidings registry serve' runs one")))
        .withToken(Ambient.setting("registry.token").orElse(null));
  }

  /** Prints an answer: as the HTTP API has it, or else as this text. */
  void print(Terminal terminal, Object answer, String text) {
    (json.on() ? RegistryJson.write(answer) : text).lines().forEach(terminal::print);
  }

  /** Asks for a change, and prints its outcome, or as JSON why it was refused. */
  <T> Exit change(Terminal terminal, Function<RegistryClient, T> change, Function<T, String> text) {
    try {
      T outcome = change.apply(client());
      print(terminal, outcome, text.apply(outcome));
      return Exit.YES;
    } catch (RegistryException.Refused e) {
      print(terminal, new TreeMap<>(Map.of("refused", e.summary(), "problems", e.problems())), "");
      throw e;
    }
  }
}
