package dev.tidings.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Payload;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Streams the body of a text message to and from UTF-8, which JMS can only do in memory. On the
 * wire it is the byte 1, a length in bytes, and then UTF-16 with the low byte first.
 */
final class LargeText {
  private static final int HEAD_BYTES = 5;
  private static final byte NOT_NULL = 1;
  private static final int CHUNK_CHARS = 8192;

  private LargeText() {}

  /** Returns a stream of the body for this UTF-8 text. */
  static InputStream encode(Payload text) throws IOException {
    long length;
    try (Reader reader = new InputStreamReader(text.open(), UTF_8)) {
      length = reader.skip(Long.MAX_VALUE);
    }
    return new Encoder(new InputStreamReader(text.open(), UTF_8), Math.toIntExact(2 * length));
  }

  /**
   * Returns a stream that takes a body of this size and passes its text on as UTF-8, completely
   * once it is closed. A body that is not really text passes unchanged.
   */
  static OutputStream decode(long size, OutputStream out) {
    return size < HEAD_BYTES ? out : new Decoder(size, out);
  }

  private static final class Encoder extends InputStream {
    private final Reader text;
    private final char[] chars = new char[CHUNK_CHARS];
    private final ByteBuffer ready = ByteBuffer.allocate(2 * CHUNK_CHARS);

    Encoder(Reader text, int bytes) {
      this.text = text;
      ready.put(NOT_NULL).putInt(bytes).flip().order(ByteOrder.LITTLE_ENDIAN);
    }

    private boolean fill() throws IOException {
      if (!ready.hasRemaining()) {
        int count = Math.max(0, text.read(chars));
        ready.clear().asCharBuffer().put(chars, 0, count);
        ready.limit(2 * count);
      }
      return ready.hasRemaining();
    }

    @Override
    public int read() throws IOException {
      return fill() ? ready.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, ready.remaining());
      ready.get(into, start, count);
      return count;
    }
  }

  private static final class Decoder extends OutputStream {
    private final long size;
    private final OutputStream out;
    private final Writer text;
    private final ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES);
    private final ByteBuffer pending =
        ByteBuffer.allocate(2 * CHUNK_CHARS).order(ByteOrder.LITTLE_ENDIAN);
    private boolean isText;

    Decoder(long size, OutputStream out) {
      this.size = size;
      this.out = out;
      this.text = new OutputStreamWriter(out, UTF_8);
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] from, int start, int length) throws IOException {
      int at = start;
      int end = start + length;
      while (at < end && head.hasRemaining()) {
        if (!head.put(from[at++]).hasRemaining()) {
          int bytes = head.getInt(1);
          isText = head.get(0) == NOT_NULL && bytes == size - HEAD_BYTES && bytes % 2 == 0;
          out.write(head.array(), 0, isText ? 0 : HEAD_BYTES);
        }
      }
      if (!isText) {
        out.write(from, at, end - at);
        return;
      }
      while (at < end) {
        int count = Math.min(end - at, pending.remaining());
        at += count;
        if (!pending.put(from, at - count, count).hasRemaining()) {
          drain();
        }
      }
    }

    private void drain() throws IOException {
      if (pending.position() > 0) {
        text.append(pending.flip().asCharBuffer());
        pending.clear();
      }
    }

    @Override
    public void close() throws IOException {
      drain();
      text.close();
    }
  }
}
