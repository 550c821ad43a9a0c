package dev.tidings.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.contracts.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The JSON documents or the lines of a file or of standard input, one at a time. It only finds
 * where each document ends, and leaves the reading to {@link Json}, so that a file is held to the
 * same rules as a message. What cannot be read is a {@link Refusal} that names the file and the
 * line.
 */
public final class Documents implements Closeable {
  /** The file name that stands for standard input. */
  public static final String STANDARD_INPUT = "-";

  private static final Pattern PLACE = Pattern.compile(" at line (\\d+), column (\\d+)$");

  private final String name;
  private final InputStream in;
  private final Bytes bytes;
  private long line = 1;
  private long column = 1;

  private Documents(String name, InputStream in) {
    this.name = name;
    this.in = in;
    this.bytes = new Bytes(in);
  }

  /** Opens a file, or standard input for {@link #STANDARD_INPUT}. */
  public static Documents open(String file, Terminal terminal) {
    return new Documents(Input.name(file), Input.open(file, terminal));
  }

  /** Gives the file's name, for people. */
  public String name() {
    return name;
  }

  /** Gives the line on which the latest document starts, be it readable or not. */
  public long line() {
    return line;
  }

  /** Gives a line's place, for people. */
  public String place(long line) {
    return name + ", line " + line;
  }

  /** Gives the next JSON document, or null at the end. It never waits for the one after it. */
  public @Nullable JsonNode nextJson() {
    try {
      while (isSpace(bytes.peek()) || bytes.skipMark()) {
        if (isSpace(bytes.peek())) {
          bytes.skip();
        }
      }
      line = bytes.line();
      column = bytes.column();
      if (bytes.peek() == Bytes.END) {
        return null;
      }
      keepValue();
      return Json.parse(bytes.piece());
    } catch (Json.Malformed e) {
      throw unreadable("not JSON: " + withPlaceInFile(e.summary()));
    } catch (IOException e) {
      throw unreadable(e.getMessage());
    }
  }

  private void keepValue() throws IOException {
    if ("{[\"".indexOf(bytes.peek()) < 0) {
      while (bytes.peek() != Bytes.END && !isSpace(bytes.peek())) {
        bytes.keep();
      }
      return;
    }
    int depth = 0;
    do {
      switch (bytes.keep()) {
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        case '"' -> depth = keepString() ? depth : 0;
        case Bytes.END -> depth = 0;
        default -> {}
      }
    } while (depth > 0);
  }

  /** Keeps the rest of a string. False if it breaks off. */
  private boolean keepString() throws IOException {
    for (int next = bytes.keep(); next != Bytes.END && next != '\n'; next = bytes.keep()) {
      if (next == '"') {
        return true;
      } else if (next == '\\') {
        bytes.keep();
      }
    }
    return false;
  }

  private static boolean isSpace(int next) {
    return next == ' ' || next == '\t' || next == '\n' || next == '\r';
  }

  /** The parser counts from the start of the document. */
  private String withPlaceInFile(String message) {
    return PLACE.matcher(message).replaceFirst(place -> {
      long inLine = Long.parseLong(place.group(1));
      long inColumn = Long.parseLong(place.group(2));
      return " at line " + (line + inLine - 1) + ", column "
          + (inLine == 1 ? column + inColumn - 1 : inColumn);
    });
  }

  /** Gives the next line that is not blank, without its ending, or null at the end. */
  public @Nullable String nextLine() {
    try {
      while (bytes.peek() != Bytes.END) {
        line = bytes.line();
        bytes.skipMark();
        while (bytes.peek() != Bytes.END && bytes.peek() != '\n' && bytes.peek() != '\r') {
          bytes.keep();
        }
        bytes.skip();
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.piece())).toString();
        if (!text.isBlank()) {
          return text;
        }
      }
      return null;
    } catch (CharacterCodingException e) {
      throw unreadable("not UTF-8");
    } catch (IOException e) {
      throw unreadable(e.getMessage());
    }
  }

  private Refusal unreadable(@Nullable String reason) {
    return Refusal.wrongCall(place(line) + ": " + reason);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
