package dev.tidings.maven.draft;

import static java.util.Objects.requireNonNull;

import dev.tidings.Contract;
import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.binding.Binding;
import dev.tidings.maven.project.PrettyJson;
import dev.tidings.maven.project.Project;
import dev.tidings.tooling.Declarations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes first schemas for the {@link Contract} classes that have none. */
public final class Drafts {
  private Drafts() {}

  /**
   * Gives the files that it wrote. It replaces none, and writes only schemas that their classes
   * agree with.
   *
   * @param className the full or simple name of the one class to draft from; null for all
   * @throws ContractException with every problem, before anything is written
   */
  public static List<Path> write(Project project, @Nullable String className) throws IOException {
    List<String> problems = new ArrayList<>();
    List<Class<?>> classes = project.classes(problems::add).stream()
        .filter(type -> type.isAnnotationPresent(Contract.class))
        .filter(type -> className == null
            || Arrays.asList(type.getName(), type.getCanonicalName(), type.getSimpleName())
                .contains(className))
        .toList();
    if (className != null && classes.isEmpty()) {
      problems.add(
          "this module has no class " + className + " with @Contract(name = ..., version = ...)");
    }
    Map<ContractId, Class<?>> sources = new HashMap<>();
    Map<Path, String> drafts = new LinkedHashMap<>();
    for (Class<?> type : classes) {
      Contract contract = type.getAnnotation(Contract.class);
      try {
        ContractId id = Declarations.idOf(contract);
        Class<?> other = sources.put(id, type);
        if (project.contracts().versions(id.name()).contains(id.version())) {
          if (className != null) {
            problems.add(id + " has a schema already, and a draft never replaces one");
          }
        } else if (other != null) {
          problems.add(other.getName() + " and " + type.getName() + " are both " + id
              + "; choose one with -Dtidings-maven.class=NAME");
        } else {
          String path = id.name() + "/" + id.version() + ".json";
          String text = PrettyJson.of(Schemas.of(type));
          Binding<?> binding = Binding.of(type, Contracts.of(Map.of(path, text)).get(id));
          Stream.concat(binding.problemsAsWriter().stream(), binding.problemsAsReader().stream())
              .distinct()
              .forEach(problem -> problems.add("cannot draft " + id + ": " + problem));
          drafts.put(project.contractsFolder().resolve(path), text);
        }
      } catch (IllegalArgumentException | ContractException e) {
        problems.add(type.getSimpleName() + ": " + e.getMessage());
      } catch (LinkageError e) {
        problems.add(Project.unloadable(type.getSimpleName(), e));
      }
    }
    if (!problems.isEmpty()) {
      throw new ContractException(problems);
    }
    for (Map.Entry<Path, String> draft : drafts.entrySet()) {
      Files.createDirectories(requireNonNull(draft.getKey().getParent()));
      Files.writeString(draft.getKey(), draft.getValue(), StandardOpenOption.CREATE_NEW);
    }
    return List.copyOf(drafts.keySet());
  }
}
