package dev.tidings.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.tidings.PublishOptions;
import dev.tidings.integration.Outbox;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadTypes;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Implements a {@link Publisher} interface. Everything is planned here, so a call only looks up its
 * plan.
 */
public final class PublisherProxy {
  private interface Action {
    @Nullable
    Object run(Object proxy, Object[] arguments) throws Throwable;
  }

  private PublisherProxy() {}

  /** Gives the implementation, or throws {@link SetupException}. */
  public static <T> T create(
      Class<T> type,
      PayloadTypes types,
      Extensions extensions,
      BiFunction<PublishMethod, @Nullable Outbox, TopicPublisher> routes) {
    Mistakes mistakes = new Mistakes(new LinkedHashSet<>());
    List<PublishMethod> plans = PublishMethod.readAll(type, types, mistakes);
    Outbox outbox =
        PublishMethod.usesOutbox(type) ? extensions.find(Outbox.class).orElse(null) : null;
    if (outbox == null && PublishMethod.usesOutbox(type)) {
      mistakes
          .at(type.getSimpleName())
          .add("outbox = true needs the outbox of tidings-jdbc among the bus's extensions");
    }
    Map<Method, Action> actions = new HashMap<>();
    for (Method method : type.getMethods()) {
      if (method.isDefault()) {
        try {
          actions.put(method, ownBody(method));
        } catch (IllegalAccessException e) {
          mistakes.at(method).add("its package must be open to Tidings: " + e.getMessage());
        }
      }
    }
    mistakes.throwIfAny();
    plans.forEach(plan -> actions.put(plan.method(), publishing(plan, routes.apply(plan, outbox))));
    InvocationHandler handler = (proxy, method, arguments) -> {
      Action action = actions.get(method);
      return action != null
          ? action.run(proxy, arguments)
          : switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            default -> "@Publisher " + type.getName();
          };
    };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The futures are returned, as Objects.
  private static Action publishing(PublishMethod plan, TopicPublisher route) {
    if (!plan.async()) {
      return (proxy, arguments) -> {
        Object receipts = plan.list()
            ? route.publishAll(list(arguments), options(arguments))
            : route.publish(arguments[0], options(arguments));
        return plan.receipts() ? receipts : null;
      };
    }
    return (proxy, arguments) -> {
      CompletableFuture<?> receipts = plan.list()
          ? route.publishAllAsync(list(arguments), options(arguments))
          : route.publishAsync(arguments[0], options(arguments));
      return plan.receipts() ? receipts : receipts.thenRun(() -> {});
    };
  }

  private static List<?> list(Object[] arguments) {
    return (List<?>) requireNonNull(arguments[0], "The list is null");
  }

  private static PublishOptions options(Object[] arguments) {
    return arguments.length == 2 && arguments[1] instanceof PublishOptions options
        ? options
        : PublishOptions.NONE;
  }

  /** {@link InvocationHandler#invokeDefault} would refuse an interface that is not public. */
  private static Action ownBody(Method method) throws IllegalAccessException {
    Class<?> owner = method.getDeclaringClass();
    MethodHandle body = MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
        .unreflectSpecial(method, owner)
        .asFixedArity()
        .asSpreader(Object[].class, method.getParameterCount())
        .asType(MethodType.methodType(Object.class, Object.class, Object[].class));
    return (proxy, arguments) -> (Object) body.invokeExact(proxy, arguments);
  }
}
