package dev.tidings.internal.handler;

import static java.util.Objects.requireNonNull;

import dev.tidings.InvalidMessageException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Version;
import dev.tidings.contracts.Violation;
import dev.tidings.contracts.binding.BindingException;
import dev.tidings.internal.filter.Filter;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.Unreadable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/**
 * Reads one message for the handlers that take it: parse, validate, upcast, filter, bind. The body
 * is parsed once, and validated and upcast once for each schema, however many handlers there are.
 */
final class Reading {
  /** Ends the reading for one handler. */
  private static final class Stop extends Exception {
    final String kind;
    final String reason;
    final boolean retry;

    Stop(String kind, String reason, boolean retry) {
      super(reason, null, false, false);
      this.kind = kind;
      this.reason = reason;
      this.retry = retry;
    }
  }

  private final Envelope envelope;
  private final SubscriberDefinition subscriber;
  private final Contracts contracts;
  private final Map<ContractId, JsonNode> trees = new HashMap<>(2);
  private final List<Plan.Call> calls = new ArrayList<>(1);
  private final List<Failure> failures = new ArrayList<>();
  private @Nullable Version version;
  private @Nullable String key;
  private boolean treeIsShared;

  Reading(Envelope envelope, SubscriberDefinition subscriber, Contracts contracts) {
    this.envelope = envelope;
    this.subscriber = subscriber;
    this.contracts = contracts;
  }

  Plan plan(List<Handler> handlers) {
    try {
      version = envelope.writtenIn();
    } catch (Unreadable e) {
      return Plan.failed(Failure.hopeless(Failure.UNREADABLE, e.getMessage()));
    }
    treeIsShared = handlers.size() > 1;
    for (Handler handler : handlers) {
      // Where one class has a handler for each major version, each leaves the others' messages.
      if (envelope.retryHeaders().isDone(handler.token())
          || (!reaches(handler) && handlers.stream().anyMatch(other -> standsIn(other, handler)))) {
        continue;
      }
      try {
        prepare(handler);
      } catch (Stop stop) {
        fail(handler, stop);
      } catch (Unreadable e) {
        fail(handler, new Stop(Failure.UNREADABLE, e.getMessage(), false));
      } catch (Throwable upcasterThrew) {
        failures.add(Failure.thrown(handler, upcasterThrew));
      }
    }
    return new Plan(
        calls, failures, !subscriber.ordered() ? "" : key != null ? key : fallbackKey(handlers));
  }

  private boolean reaches(Handler handler) {
    ContractId own = handler.payload().contract();
    return own == null
        || version == null
        || subscriber.upcasters().path(version.major(), own) != null;
  }

  private boolean standsIn(Handler other, Handler handler) {
    return other.owner().equals(handler.owner())
        && other.payload().contract() != null
        && reaches(other);
  }

  private void prepare(Handler handler) throws Throwable {
    PayloadType type = handler.payload();
    ContractSchema schema = type.schema() != null ? type.schema() : messagesOwnSchema();
    JsonNode tree = schema != null
        ? treeFor(schema)
        : type.text() || envelope.isText()
            ? null
            : envelope.lacksData() ? NullNode.getInstance() : envelope.json();
    if (subscriber.ordered() && key == null && tree != null && !handler.key().isEmpty()) {
      key = PayloadType.keyOf(handler.key(), tree);
    }
    Filter filter = handler.filter();
    if (filter != null
        && !filter.matches(
            tree != null
                ? tree
                : filter.readsPayload() ? envelope.content() : MissingNode.getInstance(),
            envelope)) {
      return;
    }
    Object payload;
    if (type.text()) {
      payload = envelope.text();
    } else if (tree == null) {
      payload = StringNode.valueOf(envelope.text());
    } else if (type.binding() != null) {
      payload = bind(type, tree);
    } else {
      payload = treeIsShared ? tree.deepCopy() : tree;
    }
    calls.add(new Plan.Call(handler, payload, schema != null));
  }

  private @Nullable ContractSchema messagesOwnSchema() {
    String name = envelope.type();
    return name == null || version == null || !ContractId.isName(name)
        ? null
        : contracts.find(new ContractId(name, version)).orElse(null);
  }

  /** Gives the payload as a valid instance of a reader's schema. */
  private JsonNode treeFor(ContractSchema reader) throws Throwable {
    JsonNode tree = trees.get(reader.id());
    if (tree != null) {
      return tree;
    }
    List<Upcasters.Step> path =
        version == null ? List.of() : subscriber.upcasters().path(version.major(), reader.id());
    if (path == null) {
      throw new Stop(
          Failure.UNKNOWN_VERSION,
          "it is version " + version + ", the handler reads " + reader.id()
              + ", and no @Upcast method leads there",
          true);
    }
    Upcasters.Step last = path.isEmpty() ? null : path.get(path.size() - 1);
    tree = last == null ? envelope.json() : upcast(last);
    // An upcaster's result has passed its own schema already.
    List<Violation> violations = last != null && reader.id().equals(last.to().contract())
        ? List.of()
        : reader.validateAsReader(tree);
    if (!violations.isEmpty()) {
      throw refusal(
          reader.id(),
          violations.stream().map(Violation::toString).collect(Collectors.joining("; ")));
    }
    trees.put(reader.id(), tree);
    return tree;
  }

  private JsonNode upcast(Upcasters.Step step) throws Throwable {
    Object result =
        step.apply(bind(step.from(), treeFor(requireNonNull(step.from().schema()))));
    try {
      return step.to().toTree(result);
    } catch (InvalidMessageException e) {
      throw new Stop(
          Failure.INVALID,
          "the result of " + step.name() + " is invalid. " + e.getMessage(),
          false);
    }
  }

  private Object bind(PayloadType type, JsonNode tree) throws Stop {
    try {
      return requireNonNull(type.binding()).fromTree(tree);
    } catch (BindingException e) {
      throw refusal(
          requireNonNull(type.contract()),
          "it does not fit " + type.label() + ": " + e.getMessage());
    }
  }

  /** A newer version may be perfectly valid, and a newer instance may be able to read it. */
  private Stop refusal(ContractId reader, String details) {
    return version != null && version.compareTo(reader.version()) > 0
        ? new Stop(
            Failure.UNKNOWN_VERSION,
            "it is version " + version + ", which a reader of " + reader + " cannot read: "
                + details,
            true)
        : new Stop(Failure.INVALID, "it breaks " + reader + ": " + details, false);
  }

  /** Handlers that fail for one reason share one retry or dead letter. */
  private void fail(Handler handler, Stop stop) {
    for (Failure failure : failures) {
      boolean bothTooNew = failure.cause().equals(Failure.UNKNOWN_VERSION)
          && stop.kind.equals(Failure.UNKNOWN_VERSION);
      if (bothTooNew || (failure.error() == null && failure.reason().equals(stop.reason))) {
        failure.handlers().add(handler);
        return;
      }
    }
    failures.add(new Failure(
        new ArrayList<>(List.of(handler)),
        stop.kind,
        stop.reason,
        null,
        stop.retry ? handler.retry().delays() : List.of()));
  }

  /**
   * Keeps even a message that cannot be read in line with its key, if it shows one. Without keys,
   * the topic is the key.
   */
  private String fallbackKey(List<Handler> handlers) {
    return handlers.stream()
        .filter(handler -> !handler.key().isEmpty())
        .findFirst()
        .map(handler -> PayloadType.keyOf(handler.key(), envelope.content()))
        .orElse(String.valueOf(envelope.topic()));
  }
}
