package dev.tidings.internal.publish.machine;

import dev.tidings.internal.publish.machine.Entry.Answer;
import dev.tidings.spi.BrokerException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ordered, pipelined way to one target. Its methods are the events. After one or more of them,
 * {@link #step} brings the state in line and returns the effects.
 *
 * <p>A message waits, is written, and leaves once it and all before it are answered. When one must
 * be sent again, so is everything written after it, or a key would end on an older message.
 */
public final class SendMachine {
  private static final long MILLIS = 1_000_000;
  private static final long WINDOW_BYTES = 8 << 20;
  private static final int BATCH = 256;

  /** Each one reaches the queues that took the message again, so there are only a few. */
  private static final int MOST_RESENDS = 3;

  /** A confirmation waits this long for the answers to earlier messages. */
  private static final long HOLD = 500 * MILLIS;

  /** A broker that answers nothing for this long counts as stalled. */
  private static final long SILENCE = 5000 * MILLIS;

  /** It stays so until it confirms a message, or until nothing has been tried for this long. */
  private static final long STALL = 30_000 * MILLIS;

  /** What the machine asks of its driver. Each comment names the event that answers. */
  public sealed interface Effect {}

  /** Opens a sender: {@code opened} or {@code failed}. */
  public record Open(int generation) implements Effect {}

  /**
   * Writes: {@code written} or {@code failed}, and {@code confirmed} or {@code refused} for each.
   */
  public record Write(int generation, List<Entry> batch) implements Effect {}

  /** Closes the sender, and interrupts a write that is blocked. */
  public record Close() implements Effect {}

  /** Tells a publisher that the broker has its message. */
  public record Confirm(Entry entry) implements Effect {}

  /** Tells a publisher of a refusal or, with none, that the waiting is over. */
  public record Fail(Entry entry, @Nullable BrokerException refusal) implements Effect {}

  private enum State {
    /** There is no sender. One is opened when a message waits and the back-off has passed. */
    CLOSED,
    OPENING,
    READY,
    WRITING
  }

  private final Deque<Entry> waiting = new ArrayDeque<>();
  private final Deque<Entry> written = new ArrayDeque<>();
  private List<Effect> effects = new ArrayList<>();
  private List<Entry> batch = List.of();
  private State state = State.CLOSED;
  private int generation;
  private boolean connected;

  /** Whether the sender has rejected a message, and is only kept for its other answers. */
  private boolean rejected;

  private long bytes;
  private long now;
  private long openAt;
  private long backoff;
  private long lastAnswer;
  private long nextDeadline = Long.MAX_VALUE;
  private @Nullable BrokerException trouble;
  private long stalledUntil;

  /** Sets the time of the events that follow. */
  public void at(long time) {
    now = time;
  }

  /** Takes a message. */
  public void submit(Entry entry) {
    lastAnswer = bytes == 0 ? now : lastAnswer;
    waiting.add(entry);
    bytes += entry.bytes;
    nextDeadline = Math.min(nextDeadline, entry.deadline);
  }

  /** Learns that the broker has a new connection, or none. */
  public void connected(boolean connected) {
    rewind();
    this.connected = connected;
    lastAnswer = openAt = now;
    stalledUntil = backoff = 0;
  }

  /** Learns that a sender is open. */
  public void opened(int sender) {
    if (sender == generation && state == State.OPENING) {
      state = State.READY;
    }
  }

  /** Learns that a batch has been written. */
  public void written(int sender) {
    if (sender == generation && state == State.WRITING) {
      state = State.READY;
      batch = List.of();
    }
  }

  /** Learns that a sender could not be opened, or has broken. */
  public void failed(int sender, BrokerException cause) {
    if (sender != generation || state == State.CLOSED) {
      return;
    }
    trouble = cause;
    if (state == State.OPENING && cause.isRefusal()) {
      waiting.forEach(entry -> fail(entry, cause));
      remove(waiting, entry -> true);
    } else if (!written.isEmpty() && now >= written.element().deadline) {
      // It may be what breaks each sender.
      written.element().mustFollow = false;
    }
    rewind();
    backoff = Math.min(2000 * MILLIS, Math.max(50 * MILLIS, 2 * backoff));
    openAt = now + backoff;
  }

  /** Learns that the broker has stored a message. */
  public void confirmed(int sender, Entry entry) {
    if (sender == generation) {
      entry.answer = Answer.CONFIRMED;
      entry.answeredAt = lastAnswer = now;
      entry.mustFollow = false;
      stalledUntil = backoff = 0;
      trouble = rejected ? trouble : null;
    }
  }

  /** Learns that the broker has said no. Other queues may have taken the message all the same. */
  public void refused(int sender, Entry entry, BrokerException cause) {
    if (sender != generation) {
      return;
    }
    trouble = cause;
    lastAnswer = now;
    if (cause.isRefusal() || entry.resends >= MOST_RESENDS) {
      entry.answer = Answer.REFUSED;
      entry.mustFollow = false;
      fail(entry, cause);
    } else {
      entry.answer = Answer.REJECTED;
      rejected = true;
    }
  }

  /** Gives up waiting for a message. */
  public void abandon(Entry entry) {
    fail(entry, null);
    nextDeadline = now;
  }

  /** Looks at everything that depends on the time. */
  public void tick() {
    if (connected && bytes > 0 && now - lastAnswer >= SILENCE) {
      stalledUntil = now + STALL;
    }
    if (state == State.OPENING && now - openAt >= 2 * STALL) {
      rewind();
    }
    if (!rejected && !written.isEmpty()) {
      // A queue that is silent must not hold up the topics that others take.
      written.stream().filter(entry -> now - entry.answeredAt >= HOLD).forEach(this::confirm);
    }
    if (now < nextDeadline) {
      return;
    }
    // All of them, since a message that waited for room is behind newer ones.
    entries().filter(entry -> now >= entry.deadline).forEach(entry -> fail(entry, null));
    nextDeadline = unreported().mapToLong(entry -> entry.deadline).min().orElse(Long.MAX_VALUE);
    remove(waiting, entry -> entry.reported && entry.writes == 0);
    // A write that is blocked would otherwise store messages whose publishers have given up.
    if (state == State.WRITING
        && batch.get(batch.size() - 1).answer == Answer.NONE
        && batch.stream().allMatch(SendMachine::isSpent)) {
      rewind();
    }
  }

  /** Acts on the events since the last step, and returns the effects. */
  public List<Effect> step() {
    while (!written.isEmpty() && isOver(written.element())) {
      confirm(written.element());
      bytes -= written.remove().bytes;
    }
    if (rejected && state == State.READY && isAnswered()) {
      int resends = written.isEmpty() ? 0 : written.element().resends;
      written.forEach(entry -> entry.resends++);
      rewind();
      openAt = now + ((100 * MILLIS) << (2 * resends));
    }
    while (written.isEmpty() && !waiting.isEmpty() && isSpent(waiting.element())) {
      bytes -= waiting.remove().bytes;
    }
    if (!waiting.isEmpty() && state == State.CLOSED && connected && now >= openAt) {
      state = State.OPENING;
      openAt = now;
      effects.add(new Open(generation));
    } else if (!waiting.isEmpty() && state == State.READY && !rejected) {
      write();
    }
    if (effects.isEmpty()) {
      return List.of();
    }
    List<Effect> taken = effects;
    effects = new ArrayList<>(2);
    return taken;
  }

  /** One that timed out is no longer waited for, but a rejected one is sent again all the same. */
  private static boolean isOver(Entry entry) {
    return entry.answer == Answer.NONE ? isSpent(entry) : entry.answer != Answer.REJECTED;
  }

  private void confirm(Entry entry) {
    if (entry.answer == Answer.CONFIRMED && !entry.reported) {
      entry.reported = true;
      effects.add(new Confirm(entry));
    }
  }

  private boolean isAnswered() {
    // Answers come nearly in order, so the last is looked at first.
    return (written.isEmpty() || isAnswered(written.getLast()))
        && written.stream().allMatch(this::isAnswered);
  }

  private boolean isAnswered(Entry entry) {
    return entry.answer != Answer.NONE || now >= entry.deadline;
  }

  private static boolean isSpent(Entry entry) {
    return entry.reported && !entry.mustFollow;
  }

  private void write() {
    if (waiting.element().writes > 0 && !waiting.element().mustFollow) {
      waiting.forEach(entry -> entry.mustFollow = entry.writes > 0);
    }
    batch = new ArrayList<>(Math.min(BATCH, waiting.size()));
    while (batch.size() < BATCH && !waiting.isEmpty()) {
      Entry next = waiting.remove();
      if (next.reported && next.writes == 0) {
        bytes -= next.bytes;
      } else {
        next.writes++;
        written.add(next);
        batch.add(next);
      }
    }
    if (!batch.isEmpty()) {
      state = State.WRITING;
      effects.add(new Write(generation, batch));
    }
  }

  /** Ends the sender, and puts what it was given back at the front. */
  private void rewind() {
    if (state != State.CLOSED) {
      effects.add(new Close());
    }
    state = State.CLOSED;
    generation++;
    rejected = false;
    batch = List.of();
    while (!written.isEmpty()) {
      written.getLast().answer = Answer.NONE;
      waiting.addFirst(written.removeLast());
    }
  }

  private void fail(Entry entry, @Nullable BrokerException refusal) {
    if (!entry.reported) {
      entry.reported = true;
      effects.add(new Fail(entry, refusal));
      if (refusal != null || now >= entry.deadline) {
        stalledUntil = now + STALL;
      }
    }
  }

  private void remove(Deque<Entry> from, Predicate<Entry> which) {
    bytes -= from.stream().filter(which).mapToLong(entry -> entry.bytes).sum();
    from.removeIf(which);
  }

  private Stream<Entry> entries() {
    return Stream.concat(written.stream(), waiting.stream());
  }

  /** Returns the messages whose publishers still wait. */
  public Stream<Entry> unreported() {
    return entries().filter(entry -> !entry.reported);
  }

  /** Whether it holds nothing. */
  public boolean isEmpty() {
    return written.isEmpty() && waiting.isEmpty();
  }

  /** Returns how many bytes it may still take. */
  public long room() {
    return WINDOW_BYTES - bytes;
  }

  /** Returns what last went wrong, unless a message has been confirmed since. */
  public @Nullable BrokerException trouble() {
    return trouble;
  }

  /** Whether the broker has lately taken none of the messages that it was offered. */
  public boolean isStalled() {
    return now < stalledUntil;
  }
}
