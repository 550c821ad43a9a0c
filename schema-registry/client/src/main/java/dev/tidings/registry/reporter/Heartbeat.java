package dev.tidings.registry.reporter;

import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest;
import dev.tidings.manifest.Reporter;
import dev.tidings.registry.Problem;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.Report;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One instance's reports: soon after its manifest grows, at the pace that the registry asks for,
 * and once more when it stops. Callers only ever signal the thread, so a registry that hangs holds
 * up nothing else.
 */
final class Heartbeat implements Reporter.Reporting {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryReporter.class);

  /** Lets the registrations of a starting service gather into one report. */
  private static final Duration GATHER = Duration.ofMillis(300);

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
  private static final Duration LAST_RETRY = Duration.ofSeconds(30);

  /**
   * How long an exiting JVM waits for the last report, without which a short job would never be
   * seen.
   */
  private static final Duration FAREWELL = Duration.ofSeconds(2);

  private final Reporter.Service service;
  private final String instance = UUID.randomUUID().toString();
  private final Semaphore signals = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = new Thread(this::run, "tidings-registry");
  private final Thread exitHook = new Thread(this::awaitFarewell, "tidings-registry-exit");
  private final Set<ContractId> unregistered = new HashSet<>();
  private volatile boolean failing;
  private Duration retry = FIRST_RETRY;

  Heartbeat(Reporter.Service service) {
    this.service = service;
  }

  void start() {
    unlessExiting(() -> Runtime.getRuntime().addShutdownHook(exitHook));
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void changed() {
    signals.release();
  }

  @Override
  public void close() {
    closed.countDown();
    signals.release();
  }

  private void run() {
    try {
      RegistryClient registry =
          RegistryClient.at(service.registry()).withToken(service.token()).withTimeout(TIMEOUT);
      while (!closed.await(GATHER.toMillis(), TimeUnit.MILLISECONDS)) {
        Duration pause = report(registry, false);
        if (signals.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
          signals.drainPermits();
        }
      }
      report(registry, true);
    } catch (InterruptedException | RuntimeException e) {
      LOG.error("This service is not reported to the registry: {}", e.toString());
    } finally {
      unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(exitHook));
    }
  }

  /** Gives the time until the next report. */
  private Duration report(RegistryClient registry, boolean stopping) {
    Manifest manifest = service.manifest();
    if (manifest.publishes().isEmpty() && manifest.subscribes().isEmpty()) {
      // A service that has yet to register anything must not stand in for its previous instance.
      return LAST_RETRY;
    }
    try {
      Report.Reply reply =
          registry.report(new Report(service.environment(), manifest, instance, stopping));
      if (failing) {
        LOG.info("Reporting to the registry works again");
      }
      failing = false;
      retry = FIRST_RETRY;
      reply.problems().forEach(this::passOn);
      return reply.heartbeat();
    } catch (RuntimeException e) {
      if (!failing) {
        LOG.warn(
            "This service could not be reported, which does not affect messaging: {}",
            e.getMessage());
      }
      failing = true;
      Duration pause = retry;
      retry = Collections.min(List.of(retry.multipliedBy(2), LAST_RETRY));
      return pause;
    }
  }

  private void passOn(Problem problem) {
    ContractId contract = requireNonNull(problem.contract());
    switch (problem.kind()) {
      case DEPRECATED -> service.notice(contract, Reporter.Notice.DEPRECATED, details(problem));
      case RETIRED -> service.notice(contract, Reporter.Notice.RETIRED, details(problem));
      case DIFFERS -> service.notice(contract, Reporter.Notice.DIFFERS, details(problem));
      default -> {
        if (unregistered.add(contract)) {
          LOG.warn("{}", problem.message());
        }
      }
    }
  }

  /** The service words the first half of the sentence itself. */
  private static String details(Problem problem) {
    return problem.message().replaceFirst("^.*?: ", "");
  }

  private void awaitFarewell() {
    close();
    try {
      if (!failing) {
        thread.join(FAREWELL.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void unlessExiting(Runnable hookChange) {
    try {
      hookChange.run();
    } catch (IllegalStateException exiting) {
      // Hooks cannot change once the JVM is shutting down, and then need not.
    }
  }
}
