package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.SchemaNode;
import dev.tidings.contracts.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Looks for optional fields that were renamed or moved. It walks both schemas side by side, and
 * pairs a field that went with one that came if they look like the same thing.
 */
final class Renames {
  /** Past this many places, fields or pairs of fields, the hint is not worth the time. */
  private static final int MAX_PLACES = 20_000;

  private static final int MAX_PAIRS = 250_000;

  private final List<Field> removed = new ArrayList<>();
  private final List<Field> added = new ArrayList<>();
  private final List<Rename> renames = new ArrayList<>();
  private final List<String> accepted;

  private record Place(String prefix, Outline old, Outline next) {}

  private record Field(
      String prefix, String name, Set<String> words, Set<String> types, Outline outline) {
    String path() {
      return prefix + name;
    }
  }

  private Renames(List<String> accepted) {
    this.accepted = accepted;
  }

  static List<Rename> between(SchemaNode old, SchemaNode next, List<String> accepted) {
    Renames search = new Renames(accepted);
    search.walk(new Place("", Outline.of(old), Outline.of(next)));
    search.pair((gone, come) -> accepted.contains(gone.path() + "->" + come.path()));
    search.pair((gone, come) -> gone.prefix.equals(come.prefix) && gone.words.equals(come.words));
    search.pair((gone, come) -> gone.prefix.equals(come.prefix) && isAlike(gone, come));
    search.pair(Renames::isMoved);
    search.pair(search::isOnlySwap);
    return search.renames;
  }

  private void walk(Place root) {
    Deque<Place> todo = new ArrayDeque<>(List.of(root));
    Set<List<Set<SchemaNode>>> seen = new HashSet<>();
    while (!todo.isEmpty() && seen.size() < MAX_PLACES) {
      Place place = todo.remove();
      if (!seen.add(List.of(bodies(place.old), bodies(place.next)))) {
        continue;
      }
      Set<String> before = place.old.names();
      Set<String> after = place.next.names();
      collect(place.prefix, place.old, before, after, removed);
      collect(place.prefix, place.next, after, before, added);
      Stream.concat(before.stream(), after.stream())
          .distinct()
          .forEach(name -> todo.add(new Place(
              place.prefix + name + ".", place.old.property(name), place.next.property(name))));
      todo.add(new Place(place.prefix, place.old.under("items"), place.next.under("items")));
      todo.add(new Place(
          place.prefix + "*.",
          place.old.under("additionalProperties"),
          place.next.under("additionalProperties")));
    }
  }

  /** The subschemas with members, so that all references to one definition are one place. */
  private static Set<SchemaNode> bodies(Outline outline) {
    return outline.all().stream()
        .filter(schema ->
            Stream.of("properties", "items", "additionalProperties").anyMatch(schema.json()::has))
        .collect(Collectors.toSet());
  }

  private static void collect(
      String prefix, Outline outline, Set<String> names, Set<String> others, List<Field> into) {
    Set<String> required = new HashSet<>();
    outline.all().forEach(schema -> required.addAll(Keywords.required(schema)));
    for (String name : names) {
      if (!others.contains(name) && !required.contains(name)) {
        Outline field = outline.property(name);
        into.add(new Field(prefix, name, words(name), types(field), field));
      }
    }
  }

  private void pair(BiPredicate<Field, Field> isSame) {
    int pairs = 0;
    for (Field gone : List.copyOf(removed)) {
      for (int i = 0; i < added.size() && pairs++ < MAX_PAIRS; i++) {
        Field come = added.get(i);
        if (!isInsideRename(gone) && isSame.test(gone, come)) {
          renames.add(new Rename(
              gone.path(), come.path(), accepted.contains(gone.path() + "->" + come.path())));
          removed.remove(gone);
          added.remove(i);
          break;
        }
      }
    }
  }

  private boolean isInsideRename(Field field) {
    return !field.prefix.isEmpty()
        && renames.stream().anyMatch(rename -> field.prefix.startsWith(rename.from() + "."));
  }

  private static boolean isAlike(Field gone, Field come) {
    return come.words.containsAll(gone.words)
        || gone.words.containsAll(come.words)
        || (gone.types.equals(come.types)
            && (Spelling.nearest(gone.name, List.of(come.name)).isPresent()
                || !Collections.disjoint(
                    gone.outline.values("description"), come.outline.values("description"))));
  }

  /** The same name, or the same words, one level up or down: zipCode to zip.code, say. */
  private static boolean isMoved(Field gone, Field come) {
    return gone.types.equals(come.types)
        && (gone.prefix.startsWith(come.prefix) || come.prefix.startsWith(gone.prefix))
        && (gone.name.equals(come.name) || words(gone.path()).equals(words(come.path())));
  }

  /** One object lost one field and gained one of the same type, format and members. */
  private boolean isOnlySwap(Field gone, Field come) {
    return gone.prefix.equals(come.prefix)
        && gone.types.equals(come.types)
        && gone.outline.names().equals(come.outline.names())
        && gone.outline.values("format").equals(come.outline.values("format"))
        && Stream.concat(removed.stream(), added.stream())
                .filter(field -> field.prefix.equals(gone.prefix) && field.types.equals(gone.types))
                .limit(3)
                .count()
            == 2;
  }

  private static Set<String> words(String name) {
    return Stream.of(name.split("[^\\p{L}\\p{N}]+|(?<=[a-z0-9])(?=[A-Z])", -1))
        .map(word -> word.toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  private static Set<String> types(Outline field) {
    Set<String> types = new TreeSet<>();
    for (JsonNode type : field.values("type")) {
      (type.isArray() ? type : List.of(type))
          .forEach(name -> types.add(name.stringValue().replace("integer", "number")));
    }
    types.remove("null");
    return types;
  }
}
