package dev.tidings.conformance.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.cli.Main;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One call of the command line, in this process. */
public final class Run {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final List<String> args = new ArrayList<>();
  private final CompletableFuture<Integer> exit = new CompletableFuture<>();
  private InputStream in = InputStream.nullInputStream();
  private int room = Integer.MAX_VALUE;

  /** Describes a call, by words with spaces between them, and then further arguments. */
  static Run of(String words, Object... more) {
    Run run = new Run();
    run.args.addAll(List.of(words.split(" ")));
    Arrays.stream(more).map(String::valueOf).forEach(run.args::add);
    return run;
  }

  /** Describes a call on a stage's broker, in which {@code @} stands for its channel. */
  public static Run on(Stage stage, String words, Object... more) {
    Run run = of(words.replace("@", stage.channel()), more);
    run.args.addAll(List.of("--url", stage.broker().url(), "--set", "connect.timeout=60s"));
    return run;
  }

  /** Writes a file, with the folders above it. */
  static Path write(Path folder, String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  Run input(String text) {
    return input(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  Run input(InputStream stream) {
    in = stream;
    return this;
  }

  /** Has standard output fail, as a closed pipe does, after so many lines. */
  Run closingOutputAfter(int lines) {
    room = lines;
    return this;
  }

  Run start() {
    OutputStream pipe = new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        if (room == 0) {
          throw new IOException("Broken pipe");
        }
        room -= b == '\n' ? 1 : 0;
        out.write(b);
      }
    };
    var unused = exit.completeAsync(
        () -> Main.run(new Terminal(in, pipe, err), args.toArray(String[]::new)),
        task -> new Thread(task).start());
    return this;
  }

  public Run listening() {
    start();
    Stage.eventually(() -> assertThat(err()).contains("Listening to"));
    return this;
  }

  /** Runs it to its end, which must be this exit code. */
  Run exits(int code) {
    return start().ends(code);
  }

  public Run ends(int code) {
    Stage.patiently().until(exit::isDone);
    assertThat(exit.join()).as("%s%n%s%s", args, out(), err()).isEqualTo(code);
    assertThat(err()).doesNotContain("\tat ");
    return this;
  }

  String out() {
    return out.toString(UTF_8);
  }

  String err() {
    return err.toString(UTF_8);
  }

  public List<String> lines() {
    return out().lines().toList();
  }

  /** Gives one value from each line of JSON, as text. */
  List<String> each(String pointer) {
    return out()
        .lines()
        .map(line -> Json.parse(line).at(pointer))
        .map(value -> value.isString() ? value.stringValue() : value.toString())
        .toList();
  }
}
