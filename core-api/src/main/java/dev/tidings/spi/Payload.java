package dev.tidings.spi;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The body of a message, on the heap or in a temporary file. Nobody changes it once it is made. */
public final class Payload {
  /** An adapter that can stream a body puts one above this size in a file. */
  public static final int MOST_ON_HEAP = 16 << 20;

  private final byte @Nullable [] bytes;
  private final @Nullable RandomAccessFile file;
  private final long size;

  /** Writes a body. */
  public interface Writer {
    /** Writes all of it before it returns. */
    void writeTo(OutputStream out) throws IOException;
  }

  private Payload(byte @Nullable [] bytes, @Nullable RandomAccessFile file, long size) {
    this.bytes = bytes;
    this.file = file;
    this.size = size;
  }

  /** Wraps bytes without copying them. */
  public static Payload of(byte[] bytes) {
    return new Payload(bytes, null, bytes.length);
  }

  /**
   * Writes a body to a file that only this process can read. The file goes away with {@link #free},
   * with this object or with the process.
   */
  public static Payload spool(Writer writer) throws IOException {
    // Not a FileChannel, which one interrupted reader would close for all.
    Path path = Files.createTempFile("tidings-", ".body");
    RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
    try {
      if (!path.toFile().delete()) {
        path.toFile().deleteOnExit(); // Windows keeps an open file's name.
      }
      writer.writeTo(new OutputStream() {
        @Override
        public void write(int b) throws IOException {
          file.write(b);
        }

        @Override
        public void write(byte[] from, int start, int length) throws IOException {
          file.write(from, start, length);
        }
      });
      return new Payload(null, file, file.length());
    } catch (IOException | RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  /** Returns the same body in a file. */
  public Payload spooled() throws IOException {
    byte[] whole = bytes;
    return whole == null ? this : spool(out -> out.write(whole));
  }

  /** Whether it is in a file. */
  public boolean isSpooled() {
    return file != null;
  }

  /** Returns its length in bytes. */
  public long size() {
    return size;
  }

  /** Returns the whole body, which is read from its file at each call. Do not change the array. */
  public byte[] bytes() {
    if (bytes != null) {
      return bytes;
    }
    byte[] whole = new byte[Math.toIntExact(size)];
    try (InputStream in = open()) {
      in.readNBytes(whole, 0, whole.length);
      return whole;
    } catch (IOException e) {
      throw new UncheckedIOException("A message's temporary file cannot be read", e);
    }
  }

  /** Opens the body from its start. Several streams may be open at once. */
  public InputStream open() {
    if (bytes != null) {
      return new ByteArrayInputStream(bytes);
    }
    RandomAccessFile from = requireNonNull(file);
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int start, int length) throws IOException {
        synchronized (from) {
          from.seek(position);
          int read = from.read(into, start, length);
          position += Math.max(0, read);
          return read;
        }
      }
    };
  }

  /** Deletes its file now, if it has one. It cannot be read after that. */
  public void free() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      // The descriptor is released all the same.
    }
  }
}
