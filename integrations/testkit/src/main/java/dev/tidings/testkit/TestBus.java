package dev.tidings.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Contract;
import dev.tidings.DeadLetter;
import dev.tidings.Extension;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.contracts.ContractId;
import dev.tidings.embedded.EmbeddedBroker;
import dev.tidings.integration.EncodedMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;

/**
 * A test's hold on a real bus, whose retries come with no delay. Every method that tells or asserts
 * what happened first waits until the bus is idle.
 */
public final class TestBus {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Sandbox sandbox;
  private final Semaphore turn = new Semaphore(1, true);
  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();

  /** Whether the last wait ended with the bus still busy. */
  private volatile boolean overran;

  TestBus(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  /** Gives the bus itself, to hand to the code under test. */
  public Tidings tidings() {
    return sandbox.bus();
  }

  /** Adds an extension, such as an outbox. It must come before any other use of this object. */
  public TestBus with(Extension extension) {
    sandbox.add(extension);
    return this;
  }

  /** Implements a publisher for the code under test, like {@link Tidings#publisher}. */
  public <T> T publisher(Class<T> type) {
    return tidings().publisher(type);
  }

  /** Starts subscribers for the rest of this test, like {@link Tidings#subscribe}. */
  public Subscription subscribe(Object... subscribers) {
    Subscription subscription = tidings().subscribe(subscribers);
    subscriptions.add(subscription);
    return subscription;
  }

  /**
   * Sends a {@link Contract} payload to the topic of its contract's name, as another service would.
   * What a test sends this way does not count as published.
   */
  public Receipt send(Object payload) {
    Contract contract = payload.getClass().getAnnotation(Contract.class);
    if (contract == null) {
      throw new IllegalArgumentException(payload.getClass().getSimpleName()
          + " has no @Contract to name its topic; call send(topic, payload)");
    }
    return send(contract.name(), payload);
  }

  /** Like {@link #send(Object)}, for any payload and to any topic or template. */
  public Receipt send(String topic, Object payload) {
    return send(topic, payload, PublishOptions.NONE);
  }

  /** Like {@link #send(String, Object)}, with an id or headers. */
  @SuppressWarnings("unchecked") // The topic is given nothing but this payload.
  public Receipt send(String topic, Object payload, PublishOptions options) {
    var route = tidings().topic(topic, (Class<Object>) payload.getClass());
    return sandbox.recorder.unrecorded(() -> route.publish(payload, options));
  }

  /**
   * Sends a body with no validation, as a faulty or a newer service might.
   *
   * @param contract what it claims to be, as {@code name:version}; the schema need not be at hand
   */
  public Receipt sendUnchecked(String topic, String contract, String body) {
    var unused = tidings();
    return sandbox.recorder.send(new EncodedMessage(
        new Receipt(UUID.randomUUID().toString(), sandbox.view().resolve(topic), Instant.now()),
        "test",
        ContractId.parse(contract),
        false,
        Map.of(),
        body.getBytes(UTF_8)));
  }

  /**
   * Waits until every message has been handled, skipped or dead-lettered, along with all that this
   * led to: what handlers published, retries, and what an outbox holds.
   *
   * @throws AssertionError with what is still going on, after 30 seconds
   */
  public void awaitIdle() {
    awaitIdle(PATIENCE);
  }

  /** Like {@link #awaitIdle()}, with another limit. */
  public void awaitIdle(Duration timeout) {
    overran = true;
    new Idleness(sandbox).await(timeout);
    overran = false;
  }

  /** Gives what the code under test has published, in the order in which it was sent. */
  public List<Published> published() {
    awaitIdle();
    return sandbox.recorder.published().stream().map(Published::of).toList();
  }

  /**
   * Gives the payloads of one kind that the code under test has published.
   *
   * @param type a {@link Contract} class for its version, {@code String} for text, or
   *     {@code JsonNode} for all that is JSON
   */
  public <T> List<T> published(Class<T> type) {
    Form form = Form.of(type, sandbox);
    return published().stream()
        .filter(form::covers)
        .map(form::read)
        .map(type::cast)
        .toList();
  }

  /** Gives the dead letters of every group. */
  public List<DeadLetter> deadLetters() {
    return deadLetters(site -> true);
  }

  /** Gives the dead letters of one group. */
  public List<DeadLetter> deadLetters(String group) {
    return deadLetters(site -> site.group().equals(group));
  }

  private List<DeadLetter> deadLetters(Predicate<Recorder.Site> wanted) {
    awaitIdle();
    return parked(wanted);
  }

  private List<DeadLetter> parked(Predicate<Recorder.Site> wanted) {
    List<DeadLetter> letters = new ArrayList<>();
    sandbox.recorder.parked().stream()
        .filter(wanted)
        .forEach(site ->
            tidings().group(site.group(), site.channel()).deadLetters().forEach(letters::add));
    return letters;
  }

  /**
   * Asserts that the code under test has published these payloads, in any order, and nothing else.
   * They are compared as JSON.
   */
  public void assertPublished(Object... payloads) {
    List<Published> unexpected = new ArrayList<>(published());
    List<String> missing = new ArrayList<>();
    for (Object payload : payloads) {
      Form form = Form.of(payload.getClass(), sandbox);
      String body = form.write(payload);
      unexpected.stream()
          .filter(message -> form.matches(body, message))
          .findFirst()
          .ifPresentOrElse(unexpected::remove, () -> missing.add(form.type() + " " + body));
    }
    if (!missing.isEmpty() || !unexpected.isEmpty()) {
      throw failure("What was published is not what was expected."
          + Report.section("Missing", missing) + Report.section("Unexpected", unexpected));
    }
  }

  /** Asserts that the code under test has published nothing. */
  public void assertNothingPublished() {
    assertPublished();
  }

  /**
   * Asserts that a group has a dead letter, and gives the first that fits.
   *
   * @param text a part of its {@link DeadLetter#cause()} or {@link DeadLetter#reason()}
   */
  public DeadLetter assertDeadLetter(String group, String text) {
    return deadLetters(group).stream()
        .filter(letter -> letter.cause().contains(text) || letter.reason().contains(text))
        .findFirst()
        .orElseThrow(() -> failure(
            "Group " + group + " has no dead letter with '" + text + "' in its cause or reason."));
  }

  /** Asserts that no group has a dead letter. */
  public void assertNoDeadLetters() {
    if (!deadLetters().isEmpty()) {
      throw failure("No dead letters were expected.");
    }
  }

  /** A dead letter is the likeliest reason why something else did not happen. */
  private AssertionError failure(String message) {
    StringBuilder text = new StringBuilder(message);
    sandbox.recorder.parked().stream()
        .map(Recorder.Site::group)
        .distinct()
        .forEach(group -> text.append(Report.section(
            "Dead letters of " + group, parked(site -> site.group().equals(group)))));
    return new AssertionError(text.toString());
  }

  /** Waits until no other test uses this bus, and removes what earlier ones left. */
  void takeTurn() throws InterruptedException {
    turn.acquire();
    try {
      awaitIdle();
      sandbox.brokers().forEach(EmbeddedBroker::purge);
      sandbox.recorder.clear();
    } catch (RuntimeException | Error e) {
      turn.release();
      throw e;
    }
  }

  void endTurn() {
    try {
      if (!overran) {
        awaitIdle();
      }
    } finally {
      if (overran) {
        sandbox.recorder.discard();
      }
      subscriptions.forEach(Subscription::close);
      subscriptions.clear();
      turn.release();
    }
  }
}
