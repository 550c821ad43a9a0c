package dev.tidings.internal.handler;

import dev.tidings.internal.payload.PayloadType;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reflection that planning subscribers needs. */
final class Methods {
  private Methods() {}

  /**
   * Gives the annotated methods of a class and of all that it inherits from, an overridden one
   * once.
   */
  static List<Method> annotated(Class<?> type, Class<? extends Annotation> annotation) {
    Map<String, Method> bySignature = new TreeMap<>();
    Deque<Class<?>> owners = new ArrayDeque<>(List.of(type));
    while (!owners.isEmpty()) {
      Class<?> owner = owners.removeFirst();
      for (Method method : owner.getDeclaredMethods()) {
        if (!method.isSynthetic() && method.isAnnotationPresent(annotation)) {
          bySignature.putIfAbsent(signature(method, type), method);
        }
      }
      if (owner.getSuperclass() != null) {
        owners.addFirst(owner.getSuperclass());
      }
      owners.addAll(List.of(owner.getInterfaces()));
    }
    return List.copyOf(bySignature.values());
  }

  private static String signature(Method method, Class<?> type) {
    String parameters = Arrays.stream(method.getGenericParameterTypes())
        .map(parameter ->
            PayloadType.resolve(parameter, method, type).getRawClass().getName())
        .collect(Collectors.joining(","));
    return method.getName() + "(" + parameters + ")"
        + (Modifier.isPrivate(method.getModifiers())
            ? method.getDeclaringClass().getName()
            : "");
  }

  /**
   * Gives a handle of type {@code (Object, Object)Object} for a method of one or two parameters.
   *
   * @param instance null where the method is only described, never called
   * @throws IllegalArgumentException if a module keeps it closed
   */
  static MethodHandle handle(Method method, @Nullable Object instance) {
    try {
      method.trySetAccessible();
      MethodHandle handle = MethodHandles.lookup().unreflect(method);
      if (!Modifier.isStatic(method.getModifiers())) {
        handle = handle.bindTo(instance);
      }
      if (method.getParameterCount() == 1) {
        handle = MethodHandles.dropArguments(handle, 1, Object.class);
      }
      return handle.asType(MethodType.genericMethodType(2));
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException(
          "its package must be open to Tidings: " + e.getMessage(), e);
    }
  }
}
