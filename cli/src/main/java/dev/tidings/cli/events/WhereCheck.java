package dev.tidings.cli.events;

import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.TopicPattern;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.tooling.Syntax;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Checks a {@code --where} against the contracts at hand. A mistyped field would match nothing. */
public final class WhereCheck {
  private static final String HINT = "did you mean";

  private WhereCheck() {}

  /**
   * Refuses a filter with a mistake that it has for every contract that is named after these
   * channels. With no such contract, the messages may follow none at hand, so only a near miss
   * counts.
   */
  public static void run(String where, List<TopicPattern> patterns, Contracts contracts) {
    if (where.isBlank()) {
      return;
    }
    List<String> near = contracts.names().stream()
        .filter(name ->
            patterns.stream().anyMatch(pattern -> (name + ".").startsWith(pattern.channel() + ".")))
        .toList();
    List<String> anywhere = mistakes(where, contracts.names(), contracts);
    List<String> mistakes = near.isEmpty()
        ? anywhere.stream().filter(mistake -> mistake.contains(HINT)).toList()
        : mistakes(where, near, contracts).stream()
            .filter(mistake -> mistake.contains(HINT)
                || anywhere.stream().anyMatch(other -> place(other).equals(place(mistake))))
            .toList();
    if (!mistakes.isEmpty()) {
      throw Refusal.wrongCall("--where: " + String.join("\n--where: ", mistakes));
    }
  }

  /** Returns a mistake for each place at which every version of these contracts has one. */
  private static List<String> mistakes(
      String where, Collection<String> names, Contracts contracts) {
    List<ContractSchema> schemas = names.stream()
        .flatMap(name -> ContractsOption.loadable(contracts, name).stream())
        .toList();
    return schemas.stream()
        .flatMap(schema -> Syntax.filterProblems(where, schema.shape()).stream())
        .collect(Collectors.groupingBy(WhereCheck::place, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(here -> here.size() == schemas.size())
        .map(here ->
            here.stream().filter(mistake -> mistake.contains(HINT)).findFirst().orElse(here.get(0)))
        .toList();
  }

  private static String place(String mistake) {
    return mistake.substring(0, mistake.indexOf(':'));
  }
}
