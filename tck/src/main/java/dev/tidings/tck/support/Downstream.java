package dev.tidings.tck.support;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A system that handlers call. It is away until it is told to recover. */
public final class Downstream {
  private final List<String> failed = new ArrayList<>();
  private final List<String> handled = new ArrayList<>();
  private boolean away = true;

  /** Takes a text, or fails while away. */
  public synchronized void call(String text) throws IOException {
    (away ? failed : handled).add(text);
    if (away) {
      throw new IOException("the downstream is away");
    }
  }

  /** Lets calls succeed from now on. */
  public synchronized void recover() {
    away = false;
  }

  /** Counts the calls that failed. */
  public synchronized int failures() {
    return failed.size();
  }

  /** Counts the different texts that failed. */
  public synchronized int failedTexts() {
    return Set.copyOf(failed).size();
  }

  /** Returns the texts that it took, in order. */
  public synchronized List<String> handled() {
    return List.copyOf(handled);
  }

  /** Waits until it has taken these texts, and checks that it took each once. */
  public void awaitOnceEach(List<String> texts) {
    eventually(() -> assertThat(handled().size()).isGreaterThanOrEqualTo(texts.size()));
    assertThat(handled().stream().sorted()).isEqualTo(texts.stream().sorted().toList());
  }
}
