package dev.tidings.internal.handler;

import dev.tidings.Delivery;
import dev.tidings.Retry;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Upcast;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.payload.PayloadTypes;
import dev.tidings.internal.settings.Placeholders;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.topic.TopicPattern;
import dev.tidings.internal.topic.Words;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the annotations of subscribers into subscribers, and notes every mistake. */
public final class SubscriberReader {
  private static final int ORDERED_CONCURRENCY = 4;

  private record Member(Class<?> type, Subscriber annotation, List<Handler> handlers) {}

  private final Settings settings;
  private final PayloadTypes types;
  private final Placeholders placeholders;
  private final Mistakes mistakes;
  private final Upcasters upcasters;
  private final Map<String, List<Member>> groups = new LinkedHashMap<>();
  private final List<Member> broadcasts = new ArrayList<>();

  /** Makes one for the subscribers of one call. */
  public SubscriberReader(Settings settings, Contracts contracts, Mistakes mistakes) {
    this(settings, contracts, null, mistakes);
  }

  private SubscriberReader(
      Settings settings, Contracts contracts, @Nullable Upcasters shared, Mistakes mistakes) {
    this.upcasters = new Upcasters(shared);
    this.settings = settings;
    this.placeholders = settings.placeholders();
    this.types = new PayloadTypes(contracts, placeholders);
    this.mistakes = mistakes;
  }

  /** Gives the subscribers of these subscribers. */
  public static List<SubscriberDefinition> read(
      List<Object> subscribers,
      Settings settings,
      Contracts contracts,
      Upcasters shared,
      Mistakes mistakes) {
    SubscriberReader reader = new SubscriberReader(settings, contracts, shared, mistakes);
    subscribers.forEach(subscriber -> reader.add(subscriber.getClass(), subscriber));
    return reader.definitions();
  }

  /** Whether a class is one that {@link #add} takes, and can have instances. */
  public static boolean concerns(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && (type.isAnnotationPresent(Subscriber.class)
            || !Methods.annotated(type, Upcast.class).isEmpty());
  }

  /**
   * Reads one subscriber.
   *
   * @param instance null to describe the class without being able to run it
   */
  public void add(Class<?> type, @Nullable Object instance) {
    Mistakes here = mistakes.at(nameOf(type));
    List<Method> upcasts = Methods.annotated(type, Upcast.class);
    upcasts.forEach(method -> upcasters.add(method, type, instance, types, mistakes.at(method)));
    List<Method> methods = Methods.annotated(type, Subscribe.class);
    Subscriber subscriber = type.getAnnotation(Subscriber.class);
    if (subscriber == null) {
      if (instance instanceof Class<?> given) {
        mistakes.at(given.getSimpleName()).add("pass an instance of it, not the class");
      } else if (!methods.isEmpty() || upcasts.isEmpty()) {
        here.add("it needs @Subscriber(group = ...) or @Subscriber(broadcast = true)");
      }
      return;
    }
    String group = here.attempt(() -> placeholders.text(subscriber.group()));
    if (group == null) {
      return;
    }
    check(subscriber, group, here);
    if (methods.isEmpty()) {
      here.add("it has no @Subscribe method");
    }
    RetryPolicy retry = new RetryPolicy(settings.retryDelays(group), List.of())
        .with(type.getAnnotation(Retry.class), placeholders, here);
    List<Handler> handlers = new ArrayList<>();
    for (Method method : methods) {
      if (subscriber.broadcast()
          && (method.isAnnotationPresent(Retry.class) || type.isAnnotationPresent(Retry.class))) {
        here.add("a broadcast has no retries, so @Retry needs a group");
      }
      if (subscriber.inbox() && CompletionStage.class.isAssignableFrom(method.getReturnType())) {
        mistakes
            .at(method)
            .add(
                "with inbox = true a handler returns void, since work on another thread is outside the inbox's transaction");
      }
      Handler handler = handler(type, method, instance, retry);
      if (handler != null) {
        handlers.add(subscriber.inbox() ? handler.withInbox() : handler);
      }
    }
    (subscriber.broadcast() ? broadcasts : groups.computeIfAbsent(group, name -> new ArrayList<>()))
        .add(new Member(type, subscriber, handlers));
  }

  /** Gives the subscribers of all that was added. */
  public List<SubscriberDefinition> definitions() {
    List<SubscriberDefinition> definitions = new ArrayList<>();
    groups.forEach((group, members) -> definitions.add(group(group, members)));
    for (Member member : broadcasts) {
      int concurrency = Math.max(1, member.annotation().concurrency());
      definitions.add(new SubscriberDefinition(
          nameOf(member.type()),
          true,
          false,
          false,
          concurrency,
          member.handlers(),
          List.of(),
          upcasters));
    }
    return definitions;
  }

  private SubscriberDefinition group(String group, List<Member> members) {
    Mistakes here = mistakes.at("Group " + group);
    boolean ordered = members.get(0).annotation().ordered();
    if (members.stream().anyMatch(member -> member.annotation().ordered() != ordered)) {
      here.add("some of its subscribers say ordered = true, and some do not");
    }
    List<Integer> stated = members.stream()
        .map(member -> member.annotation().concurrency())
        .filter(n -> n > 0)
        .distinct()
        .toList();
    if (stated.size() > 1) {
      here.add("its subscribers ask for different concurrency: " + stated);
    }
    int concurrency = settings
        .find(Setting.GROUP_CONCURRENCY, group)
        .or(() -> stated.stream().findFirst())
        .orElse(ordered ? ORDERED_CONCURRENCY : 1);
    List<Handler> handlers =
        members.stream().flatMap(member -> member.handlers().stream()).toList();
    boolean fromHistory = settings
        .find(Setting.GROUP_FROM_HISTORY, group)
        .orElse(members.stream().anyMatch(member -> member.annotation().fromHistory()));
    SubscriberDefinition definition = new SubscriberDefinition(
        group,
        false,
        ordered,
        fromHistory,
        concurrency,
        handlers,
        settings.retryDelays(group),
        upcasters);
    definition.check(settings, here);
    return definition;
  }

  private static void check(Subscriber subscriber, String group, Mistakes here) {
    if (subscriber.broadcast() != subscriber.group().isEmpty()) {
      here.add("@Subscriber must say either group = \"...\" or broadcast = true");
    } else if (!subscriber.broadcast()) {
      here.attempt(() -> Words.checkName("group", group));
    } else if (subscriber.ordered()) {
      here.add(
          "ordered = true needs a group; a broadcast with a concurrency of 1 is in order already");
    }
    if (subscriber.broadcast() && subscriber.fromHistory()) {
      here.add(
          "fromHistory = true needs a group; a broadcast can listen, and then call bus.replay");
    }
    if (subscriber.broadcast() && subscriber.inbox()) {
      here.add("inbox = true needs a group");
    }
    if (subscriber.concurrency() < 0 || subscriber.concurrency() > Setting.MAX_CONCURRENCY) {
      here.add("concurrency must be from 1 to " + Setting.MAX_CONCURRENCY + ", not "
          + subscriber.concurrency());
    }
  }

  private @Nullable Handler handler(
      Class<?> type, Method method, @Nullable Object instance, RetryPolicy retry) {
    Mistakes here = mistakes.at(method);
    if (method.getReturnType() != void.class
        && !CompletionStage.class.isAssignableFrom(method.getReturnType())) {
      here.add("a handler returns void or a CompletionStage, not "
          + method.getReturnType().getSimpleName()
          + "; otherwise its message would be settled before the work is done");
    }
    if (Stream.concat(Arrays.stream(method.getAnnotations()), Arrays.stream(type.getAnnotations()))
            .anyMatch(a -> a.annotationType().getSimpleName().matches("Async(hronous)?"))
        && method.getReturnType() == void.class) {
      here.add(
          "an @Async handler must return a CompletionStage; otherwise its message would be settled before the work is done");
    }
    Class<?>[] parameters = method.getParameterTypes();
    if (parameters.length != 1 && !(parameters.length == 2 && parameters[1] == Delivery.class)) {
      here.add("a handler takes a payload, and then a Delivery if it likes");
      return null;
    }
    Subscribe subscribe = method.getAnnotation(Subscribe.class);
    RetryPolicy own = retry.with(method.getAnnotation(Retry.class), placeholders, here);
    PayloadType payload =
        types.read(PayloadType.resolve(method.getGenericParameterTypes()[0], method, type), here);
    MethodHandle handle = here.attempt(() -> Methods.handle(method, instance));
    String topic = here.attempt(() -> placeholders.topic(subscribe.topic()));
    String where = here.within("where").attempt(() -> placeholders.filter(subscribe.where()));
    String given = here.attempt(() -> placeholders.text(subscribe.name()));
    if (payload == null || handle == null || topic == null || where == null || given == null) {
      if (topic != null && !topic.isEmpty()) {
        here.attempt(() -> TopicPattern.parse(topic));
      }
      return null;
    }
    String name =
        given.isEmpty() ? Handler.defaultName(nameOf(type), method.getName(), payload) : given;
    Handler.Body body = (value, delivery) -> (Object) handle.invokeExact(value, (Object) delivery);
    return Handler.plan(name, nameOf(type), topic, where, payload, own, body, here);
  }

  /**
   * Gives a name that stays the same when a framework puts a generated subclass in the class's
   * place.
   */
  private static String nameOf(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    boolean generated =
        type.isAnonymousClass() || type.isSynthetic() || type.getName().contains("$$");
    return generated && parent != null && parent != Object.class
        ? nameOf(parent)
        : type.isAnonymousClass() ? type.getName() : type.getSimpleName();
  }
}
