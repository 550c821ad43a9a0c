package dev.tidings.cli.input;

import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Opens the files that arguments name. What cannot be read is a {@link Refusal} that says why. */
public final class Input {
  private Input() {}

  /** Gives a file's name, for people. */
  public static String name(String file) {
    return file.equals(Documents.STANDARD_INPUT) ? "standard input" : file;
  }

  /** Opens a file, or standard input for {@link Documents#STANDARD_INPUT}. */
  public static InputStream open(String file, Terminal terminal) {
    if (file.equals(Documents.STANDARD_INPUT)) {
      return terminal.in();
    }
    Path path = Path.of(file);
    if (Files.isDirectory(path)) {
      throw Refusal.wrongCall(file + ": a folder, not a file");
    }
    try {
      return Files.newInputStream(path);
    } catch (NoSuchFileException e) {
      throw Refusal.wrongCall(file + ": no such file");
    } catch (AccessDeniedException e) {
      throw Refusal.wrongCall(file + ": permission denied");
    } catch (IOException e) {
      throw Refusal.wrongCall(String.valueOf(e.getMessage()));
    }
  }
}
