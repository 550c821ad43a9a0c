package dev.tidings.tck.rig;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Keeps checked exceptions out of the rig's API: whatever fails here fails the test. */
public final class Io {
  /** Work with a result. */
  public interface Call<T> {
    T call() throws IOException, InterruptedException;
  }

  /** Work with no result. */
  public interface Action {
    void run() throws IOException, InterruptedException;
  }

  private Io() {}

  /** Returns the result of the work. */
  public static <T> T get(Call<T> call) {
    try {
      return call.call();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted", e);
    }
  }

  /** Does the work. */
  public static void run(Action action) {
    get(() -> {
      action.run();
      return true;
    });
  }

  static Thread inBackground(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
