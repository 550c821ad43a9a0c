package dev.tidings.conformance.faults;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * An array of atomic integers, in a file that every process of a run maps into its memory. What a
 * process has written there survives its {@code kill -9}.
 */
final class SharedInts {
  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private final Path file;
  private final ByteBuffer bytes;

  private SharedInts(Path file, long size) throws IOException {
    this.file = file;
    try (var channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      bytes = channel.map(FileChannel.MapMode.READ_WRITE, 0, size);
    }
  }

  /** Creates an array of zeros, which lasts until this JVM exits. */
  static SharedInts create(long length) throws IOException {
    Path file = Files.createTempFile("tidings-faults-", ".ints");
    file.toFile().deleteOnExit();
    return new SharedInts(file, length * Integer.BYTES);
  }

  /** Opens the array of another process, by its {@link #file}. */
  static SharedInts open(String file) throws IOException {
    return new SharedInts(Path.of(file), Files.size(Path.of(file)));
  }

  String file() {
    return file.toString();
  }

  int get(int index) {
    return (int) INTS.getVolatile(bytes, index * Integer.BYTES);
  }

  void set(int index, int value) {
    INTS.setVolatile(bytes, index * Integer.BYTES, value);
  }

  int getAndSet(int index, int value) {
    return (int) INTS.getAndSet(bytes, index * Integer.BYTES, value);
  }

  int getAndIncrement(int index) {
    return (int) INTS.getAndAdd(bytes, index * Integer.BYTES, 1);
  }

  boolean compareAndSet(int index, int expected, int value) {
    return INTS.compareAndSet(bytes, index * Integer.BYTES, expected, value);
  }
}
