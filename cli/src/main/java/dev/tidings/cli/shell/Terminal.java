package dev.tidings.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A command's three streams. Whatever is written is UTF-8, and has its control characters escaped
 * as in JSON, so that a message's text cannot steer the terminal. Threads may share it.
 */
public final class Terminal {
  private static final Pattern SECRET =
      Pattern.compile("(?is)//[^:/]*(:.+@)|(?:password|token)(=[^&;]+)");

  private final InputStream in;
  private final OutputStream out;
  private final OutputStream err;
  private final List<String> secrets = new CopyOnWriteArrayList<>();

  /** Makes one of standard input, output and error. */
  public Terminal(InputStream in, OutputStream out, OutputStream err) {
    this.in = in;
    this.out = out;
    this.err = err;
  }

  /** Gives standard input. */
  public InputStream in() {
    return in;
  }

  /** Keeps the passwords in these arguments out of notes, which may quote a mistyped argument. */
  public void hideSecretsOf(String... args) {
    for (String arg : args) {
      SECRET
          .matcher(arg)
          .results()
          .forEach(found -> secrets.add(requireNonNullElse(found.group(1), found.group(2))));
    }
  }

  /**
   * Writes exactly one line of results to standard output, and returns once it has left.
   *
   * @throws Refusal if it cannot be written, as to a closed pipe
   */
  public void print(String line) {
    try {
      write(out, escape(line));
    } catch (IOException e) {
      throw new Refusal(Exit.NO, "cannot write the output: " + e.getMessage());
    }
  }

  /** Writes progress, a warning or an error, of any number of lines, to standard error. */
  public void note(String text) {
    for (String secret : secrets) {
      text = text.replace(secret, secret.startsWith(":") ? ":***@" : "=***");
    }
    try {
      write(err, text.lines().map(Terminal::escape).collect(Collectors.joining("\n")));
    } catch (IOException e) {
      // There is nowhere left to say so.
    }
  }

  private static void write(OutputStream stream, String line) throws IOException {
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    synchronized (stream) {
      stream.write(bytes);
      stream.flush();
    }
  }

  private static String escape(String line) {
    StringBuilder escaped = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (steers(c)) {
        escaped.append(line, copied, i).append(c == '\n' ? "\\n" : "\\u%04X".formatted((int) c));
        copied = i + 1;
      }
    }
    return copied == 0 ? line : escaped.append(line, copied, line.length()).toString();
  }

  /** Controls, line and paragraph separators, and what changes the direction of text. */
  private static boolean steers(char c) {
    return (Character.isISOControl(c) && c != '\t')
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
