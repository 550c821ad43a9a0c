package dev.tidings.internal.payload;

import static java.util.Objects.requireNonNull;

import dev.tidings.SetupException;
import dev.tidings.contracts.ContractException;
import dev.tidings.internal.filter.FilterMistake;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects mistakes in declarations, each with its place, so that one start-up shows them all. */
public final class Mistakes {
  private final Collection<String> all;
  private final String place;

  /** Makes one that adds to a collection. */
  public Mistakes(Collection<String> all) {
    this(all, "");
  }

  private Mistakes(Collection<String> all, String place) {
    this.all = all;
    this.place = place;
  }

  /** Gives a collector for one place. */
  public Mistakes at(String place) {
    return new Mistakes(all, place + ": ");
  }

  /** Gives a collector for a part of this place. */
  public Mistakes within(String part) {
    return at(place + part);
  }

  /** Gives a collector for a method. */
  public Mistakes at(Method method) {
    return at(describe(method));
  }

  /** Names a method as its author would recognise it. */
  public static String describe(Method method) {
    String parameters = Arrays.stream(method.getParameterTypes())
        .map(Class::getSimpleName)
        .collect(Collectors.joining(", "));
    return method.getDeclaringClass().getSimpleName() + "." + method.getName() + "(" + parameters
        + ")";
  }

  /** Notes a mistake. */
  public void add(String mistake) {
    all.add(place + mistake);
  }

  /** Gives what a parser or loader makes, or notes why it could not and gives null. */
  public <T> @Nullable T attempt(Supplier<T> work) {
    try {
      return work.get();
    } catch (ContractException e) {
      e.problems().forEach(this::add);
    } catch (FilterMistake e) {
      e.problems().forEach(this::add);
    } catch (IllegalArgumentException e) {
      add(String.valueOf(e.getMessage()));
    }
    return null;
  }

  /** Returns what a parser makes, or throws {@link SetupException} with its place. */
  public static <T> T require(String place, Supplier<T> work) {
    Mistakes mistakes = new Mistakes(new ArrayList<>()).at(place);
    T result = mistakes.attempt(work);
    mistakes.throwIfAny();
    return requireNonNull(result);
  }

  /** Throws {@link SetupException} if any mistake was noted, here or elsewhere. */
  public void throwIfAny() {
    if (!all.isEmpty()) {
      throw new SetupException(all);
    }
  }
}
