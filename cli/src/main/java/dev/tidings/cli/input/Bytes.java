package dev.tidings.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A stream that is read a byte at a time, knows its place, and keeps the piece being read. */
final class Bytes {
  static final int END = -1;

  /** Four times the largest message, which leaves room for indentation. */
  private static final int LONGEST_PIECE = 64_000_000;

  private static final byte[] MARK = "\uFEFF".getBytes(UTF_8);

  private final InputStream in;
  private final byte[] buffer = new byte[64 * 1024];
  private byte[] piece = new byte[4096];
  private int length;
  private int position;
  private int limit;
  private boolean ended;
  private long line = 1;
  private long column = 1;

  Bytes(InputStream in) {
    this.in = in;
  }

  long line() {
    return line;
  }

  long column() {
    return column;
  }

  int peek() throws IOException {
    return position < limit || has(1) ? buffer[position] & 0xFF : END;
  }

  private boolean has(int count) throws IOException {
    while (limit - position < count && !ended) {
      System.arraycopy(buffer, position, buffer, 0, limit - position);
      limit -= position;
      position = 0;
      int read = in.read(buffer, limit, buffer.length - limit);
      ended = read < 0;
      limit += Math.max(0, read);
    }
    return limit - position >= count;
  }

  /** Passes over the next byte, and gives it. */
  int skip() throws IOException {
    int next = peek();
    if (next != END) {
      position++;
      if (next == '\n' || (next == '\r' && peek() != '\n')) {
        line++;
        column = 1;
      } else if ((next & 0xC0) != 0x80) {
        column++;
      }
    }
    return next;
  }

  /** Passes over a byte order mark, if one is next. Joined files have one in the middle. */
  boolean skipMark() throws IOException {
    boolean found = peek() == (MARK[0] & 0xFF)
        && has(MARK.length)
        && Arrays.equals(buffer, position, position + MARK.length, MARK, 0, MARK.length);
    position += found ? MARK.length : 0;
    return found;
  }

  /** Adds the next byte to the piece, and gives it. */
  int keep() throws IOException {
    int next = skip();
    if (next != END) {
      if (length == LONGEST_PIECE) {
        throw new IOException("it does not end within the limit of " + LONGEST_PIECE + " bytes");
      }
      if (length == piece.length) {
        piece = Arrays.copyOf(piece, Math.min(LONGEST_PIECE, 2 * length));
      }
      piece[length++] = (byte) next;
    }
    return next;
  }

  /** Gives what was kept, and starts a new piece. */
  byte[] piece() {
    byte[] kept = Arrays.copyOf(piece, length);
    length = 0;
    return kept;
  }
}
