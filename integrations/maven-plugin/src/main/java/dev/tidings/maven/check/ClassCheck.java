package dev.tidings.maven.check;

import dev.tidings.Contract;
import dev.tidings.SetupException;
import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.binding.Binding;
import dev.tidings.maven.project.Project;
import dev.tidings.tooling.Declarations;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks a module's classes as registration would, and its other {@link Contract} classes too. */
public final class ClassCheck {
  private ClassCheck() {}

  /** Adds what it finds to the report. */
  public static void run(Project project, Report report) throws IOException {
    List<String> told = report.errors();
    // A broken schema is told once, and not again for each class that uses it.
    Consumer<String> problems = problem -> {
      if (told.stream().noneMatch(problem::endsWith)) {
        report.error(problem);
      }
    };
    List<Class<?>> classes = project.classes(problems);
    try {
      Declarations.describe("unnamed", classes, project.contracts());
    } catch (SetupException e) {
      e.problems().forEach(problems);
    } catch (LinkageError e) {
      problems.accept(Project.unloadable("a payload class", e));
    }
    List<String> inUse = report.errors();
    for (Class<?> type : classes) {
      if (type.isAnnotationPresent(Contract.class)) {
        inAnyRole(type, project.contracts(), inUse).forEach(problems);
      }
    }
  }

  /**
   * With no publisher or subscriber to show how a class is used, it is wrong only if it can neither
   * be written nor read.
   */
  private static List<String> inAnyRole(Class<?> type, Contracts contracts, List<String> told) {
    Predicate<String> isTold = problem -> told.stream().anyMatch(error -> error.endsWith(problem));
    Contract contract = type.getAnnotation(Contract.class);
    String place = type.getSimpleName() + ": ";
    List<String> writing;
    List<String> reading;
    try {
      Binding<?> binding = Binding.of(type, contracts.get(Declarations.idOf(contract)));
      writing = binding.problemsAsWriter();
      reading = binding.problemsAsReader();
    } catch (ContractException e) {
      return e.problems().stream().filter(isTold.negate()).map(place::concat).toList();
    } catch (IllegalArgumentException e) {
      return Stream.of(String.valueOf(e.getMessage()))
          .filter(isTold.negate())
          .map(place::concat)
          .toList();
    } catch (LinkageError e) {
      return List.of(Project.unloadable(type.getSimpleName(), e));
    }
    List<String> all =
        Stream.concat(writing.stream(), reading.stream()).distinct().toList();
    if (writing.isEmpty() || reading.isEmpty() || all.stream().anyMatch(isTold)) {
      return List.of();
    }
    List<String> both = writing.stream().filter(reading::contains).toList();
    return !both.isEmpty()
        ? both
        : all.stream()
            .map(problem ->
                (writing.contains(problem) ? "As a writer, " : "As a reader, ") + problem)
            .toList();
  }
}
