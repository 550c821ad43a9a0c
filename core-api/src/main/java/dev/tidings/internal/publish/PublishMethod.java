package dev.tidings.internal.publish;

import dev.tidings.Publish;
import dev.tidings.PublishOptions;
import dev.tidings.Publisher;
import dev.tidings.Receipt;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.payload.PayloadTypes;
import dev.tidings.internal.topic.TopicTemplate;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;

/**
 * What one method of a {@link Publisher} interface does.
 *
 * @param method the method
 * @param payload what it sends
 * @param topic where it sends it
 * @param list whether it takes a list
 * @param async whether it returns a future
 * @param receipts whether its result may hold receipts, which a {@code Void} cannot
 */
public record PublishMethod(
    Method method,
    PayloadType payload,
    TopicTemplate topic,
    boolean list,
    boolean async,
    boolean receipts) {

  /** Plans each abstract method of an interface, and notes every mistake. */
  public static List<PublishMethod> readAll(Class<?> type, PayloadTypes types, Mistakes mistakes) {
    if (!type.isInterface() || !type.isAnnotationPresent(Publisher.class)) {
      mistakes.at(type.getSimpleName()).add("a publisher is an interface with @Publisher");
    }
    if (!type.isInterface()) {
      return List.of();
    }
    List<PublishMethod> plans = new ArrayList<>();
    Method[] methods = type.getMethods();
    Arrays.sort(methods, Comparator.comparing(Mistakes::describe));
    for (Method method : methods) {
      if (Modifier.isAbstract(method.getModifiers()) && !isObjects(method)) {
        PublishMethod plan = read(type, method, types, mistakes.at(method));
        if (plan != null) {
          plans.add(plan);
        }
      } else if (method.isAnnotationPresent(Publish.class) && !method.isBridge()) {
        mistakes.at(method).add("@Publish has no effect on a method with a body");
      }
    }
    return plans;
  }

  static boolean usesOutbox(Class<?> type) {
    Publisher publisher = type.getAnnotation(Publisher.class);
    return publisher != null && publisher.outbox();
  }

  private static boolean isObjects(Method method) {
    return Arrays.stream(Object.class.getMethods())
        .anyMatch(m -> m.getName().equals(method.getName())
            && Arrays.equals(m.getParameterTypes(), method.getParameterTypes()));
  }

  private static @Nullable PublishMethod read(
      Class<?> owner, Method method, PayloadTypes types, Mistakes mistakes) {
    Class<?>[] parameters = method.getParameterTypes();
    if (parameters.length != 1
        && !(parameters.length == 2 && parameters[1] == PublishOptions.class)) {
      mistakes.add(
          "a publishing method takes a payload or a List of them, and then a PublishOptions if it likes");
      return null;
    }
    JavaType argument = PayloadType.resolve(method.getGenericParameterTypes()[0], method, owner);
    boolean list = argument.hasRawClass(List.class);
    JavaType result = PayloadType.resolve(method.getGenericReturnType(), method, owner);
    boolean async =
        result.hasRawClass(CompletableFuture.class) || result.hasRawClass(CompletionStage.class);
    if (!isOutcome(async ? result.containedTypeOrUnknown(0) : result, list)) {
      String receipt = list ? "List<Receipt>" : "Receipt";
      mistakes.add("it must return void, " + receipt + " or CompletableFuture<" + receipt
          + ">, not " + method.getGenericReturnType().getTypeName());
    }
    if (async && usesOutbox(owner)) {
      mistakes.add(
          "with outbox = true a message is stored in the caller's transaction before the method returns, so it cannot return a future");
    }
    PayloadType payload = types.written(list ? argument.getContentType() : argument, mistakes);
    Publish publish = method.getAnnotation(Publish.class);
    String stated =
        publish == null ? "" : mistakes.attempt(() -> types.placeholders().topic(publish.topic()));
    String text = payload == null || stated == null ? null : payload.topic(stated, mistakes);
    TopicTemplate topic =
        payload == null || text == null ? null : TopicPublisher.template(text, payload, mistakes);
    return payload == null || topic == null
        ? null
        : new PublishMethod(
            method,
            payload,
            topic,
            list,
            async,
            !(async ? result.containedTypeOrUnknown(0) : result).hasRawClass(Void.class));
  }

  private static boolean isOutcome(JavaType type, boolean list) {
    return type.hasRawClass(void.class)
        || type.hasRawClass(Void.class)
        || type.isJavaLangObject()
        || (list
            ? type.hasRawClass(List.class) && type.getContentType().hasRawClass(Receipt.class)
            : type.hasRawClass(Receipt.class));
  }
}
