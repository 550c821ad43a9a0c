package dev.tidings.internal.publish;

import dev.tidings.internal.link.Threads;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs callbacks in order on one thread, and on more while that one is stuck in a callback. */
final class CallbackQueue {
  private static final ThreadLocal<Boolean> INSIDE = ThreadLocal.withInitial(() -> false);

  private final Threads threads;
  private final int mostThreads;
  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger working = new AtomicInteger();
  private @Nullable Runnable lastSeenFirst;

  CallbackQueue(Threads threads, int mostThreads) {
    this.threads = threads;
    this.mostThreads = mostThreads;
  }

  /** Whether this thread is running a callback. */
  static boolean isInside() {
    return INSIDE.get();
  }

  void add(Runnable callback) {
    queue.add(callback);
    if (working.get() == 0 && working.compareAndSet(0, 1)) {
      threads.execute(this::work);
    }
  }

  private void work() {
    INSIDE.set(true);
    try {
      do {
        for (Runnable next = queue.poll(); next != null; next = queue.poll()) {
          next.run();
        }
      } while (working.decrementAndGet() == 0 && !queue.isEmpty() && working.compareAndSet(0, 1));
    } finally {
      INSIDE.remove();
    }
  }

  /** Adds a thread if the queue has not moved since the last call. */
  void unstick() {
    Runnable first = queue.peek();
    if (first != null && first.equals(lastSeenFirst) && working.get() < mostThreads) {
      addThread();
    }
    lastSeenFirst = first;
  }

  /** Gives what still waits a thread of its own, since no later call will. */
  void close() {
    if (!queue.isEmpty()) {
      addThread();
    }
  }

  private void addThread() {
    working.incrementAndGet();
    threads.execute(this::work);
  }
}
