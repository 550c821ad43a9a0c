package dev.tidings.micrometer;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tidings.Extension;
import dev.tidings.Receipt;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Counts and times the messages of one bus. Add it before the inbox, so that a handler's time and
 * outcome include its commit.
 */
public final class TidingsMetrics implements Extension {
  private final MeterRegistry registry;
  private final Clock clock;
  private final Timers published;
  private final Timers handled;
  private final Family<Counter> skipped;
  private final Family<Counter> retried;
  private final Family<Counter> deadLettered;
  private final Family<Counter> deprecated;
  private volatile @Nullable Bus bus;

  /** A family for each outcome, so that the bound on tags never hides a failure. */
  private record Timers(Family<Timer> success, Family<Timer> failure) {
    Family<Timer> of(boolean succeeded) {
      return succeeded ? success : failure;
    }
  }

  /** Makes one that registers each meter at its first use. */
  public TidingsMetrics(MeterRegistry registry) {
    this.registry = registry;
    this.clock = registry.config().clock();
    published = timers(
        "tidings.published", "From sending to the broker's answer", List.of("channel", "type"));
    handled =
        timers("tidings.handled", "Calls of handlers", List.of("group", "channel", "handler"));
    List<String> tags = List.of("group", "channel", "type");
    skipped = counters("tidings.skipped", "Messages that no handler wanted", tags);
    retried = counters("tidings.retried", "Retries that were arranged", tags);
    deadLettered = counters("tidings.dead.lettered", "Dead letters that were stored", tags);
    deprecated = counters(
        "tidings.deprecated",
        "Uses of a deprecated or retired contract version",
        List.of("use", "type", "version"));
  }

  private Timers timers(String name, String description, List<String> tags) {
    return new Timers(
        timers(name, description, tags, "success"), timers(name, description, tags, "failure"));
  }

  private Family<Timer> timers(String name, String description, List<String> tags, String outcome) {
    return new Family<>(
        tags,
        values -> Timer.builder(name)
            .description(description)
            .tags(values)
            .tag("outcome", outcome)
            .register(registry));
  }

  private Family<Counter> counters(String name, String description, List<String> tags) {
    return new Family<>(
        tags,
        values -> Counter.builder(name).description(description).tags(values).register(registry));
  }

  @Override
  public void start(Bus bus) {
    this.bus = bus;
  }

  @Override
  public void onSend(OutgoingMessage message, CompletionStage<Receipt> confirmation) {
    long began = clock.monotonicTime();
    String channel = message.channel();
    String type = message.type();
    countIfDeprecated("publish", type, message.version());
    confirmation.whenComplete((receipt, error) -> published
        .of(error == null)
        .get(channel, type)
        .record(clock.monotonicTime() - began, NANOSECONDS));
  }

  @Override
  public void handle(HandlerCall call, Invocation handler) throws Throwable {
    countIfDeprecated("handle", call.delivery().type(), call.delivery().version());
    long began = clock.monotonicTime();
    Ending.after(
        handler,
        error -> handled
            .of(error == null)
            .get(Names.group(call.group()), call.channel(), call.handler())
            .record(clock.monotonicTime() - began, NANOSECONDS));
  }

  @Override
  public void onOutcome(Outcome outcome) {
    Family<Counter> family = switch (outcome.kind()) {
      case SKIPPED -> skipped;
      case RETRIED -> retried;
      case DEAD_LETTERED -> deadLettered;
    };
    family
        .get(
            Names.group(outcome.group()),
            outcome.channel(),
            requireNonNullElse(outcome.message().type(), "none"))
        .increment();
  }

  private void countIfDeprecated(String use, @Nullable String type, @Nullable String version) {
    Bus running = bus;
    if (running != null && type != null && version != null && running.isDeprecated(type, version)) {
      deprecated.get(use, type, version).increment();
    }
  }
}
