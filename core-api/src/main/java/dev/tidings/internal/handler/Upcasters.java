package dev.tidings.internal.handler;

import static java.util.Objects.requireNonNull;

import dev.tidings.Contract;
import dev.tidings.contracts.ContractId;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.payload.PayloadTypes;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Upcast} methods of one {@code subscribe} call, or of a bus. Each major version has one
 * way forward at most.
 */
public final class Upcasters {
  /**
   * One method.
   *
   * @param name its name, for messages
   * @param from the class that it takes
   * @param to the class that it returns
   * @param body the method
   */
  public record Step(String name, PayloadType from, PayloadType to, MethodHandle body) {
    Object apply(Object payload) throws Throwable {
      return requireNonNull(
          (Object) body.invokeExact(payload, (Object) null), name + " returned null");
    }
  }

  private record Major(String contract, int number) {
    static Major of(PayloadType type) {
      ContractId id = requireNonNull(type.contract());
      return new Major(id.name(), id.version().major());
    }
  }

  private final Map<Major, Step> steps = new ConcurrentHashMap<>();
  private final @Nullable Upcasters shared;

  /** Makes an empty set, which falls back on those that a whole bus shares. */
  public Upcasters(@Nullable Upcasters shared) {
    this.shared = shared;
  }

  /** Lets these serve the whole bus, where it has no other for the same major. */
  public void share() {
    if (shared != null) {
      steps.forEach(shared.steps::putIfAbsent);
    }
  }

  private @Nullable Step from(Major major) {
    Step own = steps.get(major);
    return own != null || shared == null ? own : shared.from(major);
  }

  void add(
      Method method,
      Class<?> owner,
      @Nullable Object instance,
      PayloadTypes types,
      Mistakes mistakes) {
    String rule =
        "an upcaster takes one @Contract class, and returns the class of a later major version of the same contract";
    if (method.getParameterCount() != 1
        || !method.getParameterTypes()[0].isAnnotationPresent(Contract.class)
        || !method.getReturnType().isAnnotationPresent(Contract.class)) {
      mistakes.add(rule);
      return;
    }
    PayloadType from = types.read(
        PayloadType.resolve(method.getGenericParameterTypes()[0], method, owner), mistakes);
    PayloadType to =
        types.written(PayloadType.resolve(method.getGenericReturnType(), method, owner), mistakes);
    MethodHandle body = mistakes.attempt(() -> Methods.handle(method, instance));
    if (from == null || to == null || body == null) {
      return;
    }
    if (!Major.of(from).contract().equals(Major.of(to).contract())
        || Major.of(from).number() >= Major.of(to).number()) {
      mistakes.add(rule + "; this goes from " + from.contract() + " to " + to.contract());
      return;
    }
    Step other =
        steps.putIfAbsent(Major.of(from), new Step(Mistakes.describe(method), from, to, body));
    // Two subscribers may inherit the same method.
    if (other != null && !other.name().equals(Mistakes.describe(method))) {
      mistakes.add(other.name() + " already upcasts version " + Major.of(from).number() + " of "
          + Major.of(from).contract());
    }
  }

  /** Gives the steps that lead from a major version to a reader's, or null if none do. */
  public @Nullable List<Step> path(int major, ContractId reader) {
    int goal = reader.version().major();
    if (major == goal) {
      return List.of();
    }
    List<Step> path = new ArrayList<>();
    int reached = major;
    while (reached < goal) {
      Step step = from(new Major(reader.name(), reached));
      if (step == null) {
        return null;
      }
      path.add(step);
      reached = Major.of(step.to()).number();
    }
    return reached == goal ? path : null;
  }

  /** Gives every step. */
  public Collection<Step> all() {
    return Collections.unmodifiableCollection(steps.values());
  }
}
