package dev.tidings.internal.group;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.Receipt;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.publish.SendBuffer;
import dev.tidings.internal.wire.EnvelopeReader;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Group;
import dev.tidings.spi.Received;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Works through a group's dead letters a page at a time. */
final class DeadLetterSelection implements DeadLetters {
  private static final int PAGE = 1000;

  /** What to do with the selected dead letters of a page. It returns once they may be removed. */
  private interface Action {
    void take(Link link, List<Parked> letters);
  }

  private final Site site;
  private final Predicate<DeadLetter> filter;
  private final double rate;
  private final Consumer<Progress> progress;

  private DeadLetterSelection(
      Site site, Predicate<DeadLetter> filter, double rate, Consumer<Progress> progress) {
    this.site = site;
    this.filter = filter;
    this.rate = rate;
    this.progress = progress;
  }

  static DeadLetters all(Site site) {
    return new DeadLetterSelection(site, letter -> true, Double.POSITIVE_INFINITY, progress -> {});
  }

  private DeadLetters where(Predicate<DeadLetter> more) {
    return new DeadLetterSelection(site, filter.and(more), rate, progress);
  }

  @Override
  public DeadLetters withId(String... ids) {
    Set<String> wanted = Set.copyOf(List.of(ids));
    return where(letter -> wanted.contains(letter.id()));
  }

  @Override
  public DeadLetters withCause(String cause) {
    return where(letter -> letter.cause().equals(cause)
        || letter.cause().endsWith("." + cause)
        || letter.cause().endsWith("$" + cause));
  }

  @Override
  public DeadLetters withContract(String name) {
    return where(letter -> name.equals(letter.type()));
  }

  @Override
  public DeadLetters from(Instant time) {
    return parked(at -> !at.isBefore(time));
  }

  @Override
  public DeadLetters to(Instant time) {
    return parked(at -> at.isBefore(time));
  }

  /** Where the broker did the parking, the message's own time is the nearest that is known. */
  private DeadLetters parked(Predicate<Instant> when) {
    return where(letter -> Optional.ofNullable(letter.failedAt())
        .or(() -> Optional.ofNullable(letter.time()))
        .filter(when)
        .isPresent());
  }

  @Override
  public DeadLetters atRate(double perSecond) {
    if (!(perSecond > 0)) {
      throw new IllegalArgumentException("The rate must be above zero, not " + perSecond);
    }
    return new DeadLetterSelection(site, filter, perSecond, progress);
  }

  @Override
  public DeadLetters onProgress(Consumer<Progress> listener) {
    return new DeadLetterSelection(site, filter, rate, listener);
  }

  @Override
  public void forEach(Consumer<? super DeadLetter> action) {
    sweep(false, (link, letters) -> letters.forEach(action));
  }

  @Override
  public List<Tally> tally() {
    Map<Tally, Long> counts = new LinkedHashMap<>();
    forEach(letter -> counts.merge(new Tally(letter.type(), letter.cause(), 0), 1L, Long::sum));
    return counts.entrySet().stream()
        .map(kind -> new Tally(kind.getKey().contract(), kind.getKey().cause(), kind.getValue()))
        .sorted(Comparator.comparingLong(Tally::count).reversed())
        .toList();
  }

  @Override
  public long redrive() {
    Pace pace = new Pace(rate);
    return sweep(true, (link, letters) -> {
      SendBuffer buffer = site.publishing().buffer(link, site.group().queue());
      List<CompletableFuture<Receipt>> copies = new ArrayList<>();
      for (Parked letter : letters) {
        pace.awaitTurn();
        copies.add(buffer.sendCopy(letter.redriven(), letter));
      }
      SendBuffer.awaitCopies(copies);
    });
  }

  @Override
  public long discard() {
    Pace pace = new Pace(rate);
    return sweep(true, (link, letters) -> letters.forEach(letter -> pace.awaitTurn()));
  }

  /** Empty if there is no such group. */
  private Optional<Cursor> open(Connection connection, boolean removing) throws BrokerException {
    Group group = site.group();
    if (removing) {
      connection.checkAddress(group);
    }
    return connection.count(group.deadLetters()).isEmpty()
            && connection.count(group.queue()).isEmpty()
        ? Optional.empty()
        : Optional.of(connection.browse(group.deadLetters(), removing));
  }

  private long sweep(boolean removing, Action action) {
    EnvelopeReader reader = new EnvelopeReader(site.channel(), site.contracts(), site.settings());
    // A page is about a second's work, so that little is repeated if this is stopped half-way.
    int pageSize = removing ? (int) Math.max(1, Math.min(PAGE, rate)) : PAGE;
    long read = 0;
    long selected = 0;
    boolean exists = false;
    for (Link link : site.brokers()) {
      Optional<Cursor> opened = link.ask(site, connection -> open(connection, removing));
      if (opened.isEmpty()) {
        continue;
      }
      exists = true;
      try (Cursor cursor = opened.get()) {
        for (List<Received> page = cursor.next(pageSize);
            !page.isEmpty();
            page = cursor.next(pageSize)) {
          List<Received> chosen = new ArrayList<>();
          List<Parked> letters = new ArrayList<>();
          for (Received received : page) {
            Parked letter = new Parked(reader.read(received.message()));
            if (filter.test(letter)) {
              chosen.add(received);
              letters.add(letter);
            }
          }
          action.take(link, letters);
          if (removing) {
            cursor.remove(chosen);
          }
          read += page.size();
          selected += chosen.size();
          progress.accept(new Progress(read, selected));
        }
      } catch (BrokerException e) {
        throw link.failure(site, e);
      }
    }
    if (!exists) {
      throw site.missing();
    }
    return selected;
  }
}
