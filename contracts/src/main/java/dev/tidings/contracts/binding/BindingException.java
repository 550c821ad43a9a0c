package dev.tidings.contracts.binding;

import dev.tidings.contracts.Sensitive;
import dev.tidings.contracts.Violation;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;

/**
 * A tree does not fit a class, or an object cannot be made a tree. It says where and how, and has
 * neither the value nor a cause that would quote it.
 */
public final class BindingException extends RuntimeException {
  private static final int MAX_PATH_STEPS = 50;
  private static final int DEEPEST_CAUSE = 20;

  private final String path;

  BindingException(String path, String problem) {
    super(path + ": " + problem);
    this.path = path;
  }

  static BindingException of(JacksonException e, Sensitive sensitive) {
    String path = "$";
    for (JacksonException.Reference step :
        e.getPath().stream().limit(MAX_PATH_STEPS).toList()) {
      if (step.getPropertyName() != null) {
        path = Violation.pathOf(path, step.getPropertyName());
      } else if (step.getIndex() >= 0) {
        path += "[" + step.getIndex() + "]";
      }
    }
    return new BindingException(sensitive.maskPath(path), problem(e));
  }

  private static String problem(JacksonException e) {
    if (e instanceof Misfit) {
      return e.getOriginalMessage();
    }
    if (e instanceof InvalidTypeIdException subtype) {
      return "it names no subtype of " + subtype.getBaseType().getRawClass().getSimpleName();
    }
    if (e instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      Class<?> type = mismatch.getTargetType();
      return type.isEnum()
          ? "the enum " + type.getSimpleName() + " has no such value"
          : "the value does not fit " + type.getSimpleName();
    }
    if (e instanceof InvalidDefinitionException && e.getCause() == null) {
      return Mapper.reason(e); // This is about the class.
    }
    // A constructor, a getter or a serializer threw, and may have put the value in its message.
    Throwable root = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
        .limit(DEEPEST_CAUSE)
        .reduce(e, (outer, inner) -> inner);
    return root.getClass().getName() + " was thrown"
        + Stream.of(root.getStackTrace())
            .filter(frame -> !frame.getClassName().matches("(java|jdk|tools[.]jackson)[.].*"))
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("");
  }

  /** Where in the message, such as {@code $.items[0].quantity}. */
  public String path() {
    return path;
  }
}
