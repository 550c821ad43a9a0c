package dev.tidings.spring;

import dev.tidings.tooling.SettingsView;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A setting as a property source names it, in any of Spring's relaxed spellings.
 *
 * @param key the key as the bus knows it
 * @param index the place in a list, or -1
 */
record Spelled(String key, int index) {
  /** Every key, with a {@code *} for a name. One may end like another, so the longest is first. */
  static final List<String> KEYS = SettingsView.keys().stream()
      .flatMap(key -> Stream.of(key.replace("brokers.*.", "broker."), key))
      .distinct()
      .map(key -> "tidings." + key)
      .sorted(Comparator.comparing(String::length).reversed())
      .toList();

  private static final Pattern ITEM = Pattern.compile("(.*)\\[(\\d{1,6})]");
  private static final List<Pattern> FORMS = KEYS.stream()
      .map(key -> key.replace(".", "[._]").replace("-", "[-_]?").replace("*", "(.+)"))
      .map(form -> Pattern.compile(form, Pattern.CASE_INSENSITIVE))
      .toList();

  static Optional<Spelled> parse(String property) {
    Matcher item = ITEM.matcher(property);
    boolean listed = item.matches();
    String name = (listed ? item.group(1) : property).replaceAll("\\.?\\[([^]]*)]", ".$1");
    for (int i = 0; i < KEYS.size(); i++) {
      Matcher form = FORMS.get(i).matcher(name);
      if (form.matches()) {
        String key = form.groupCount() == 0 ? KEYS.get(i) : KEYS.get(i).replace("*", form.group(1));
        return Optional.of(new Spelled(key, listed ? Integer.parseInt(item.group(2)) : -1));
      }
    }
    return Optional.empty();
  }

  /** Whether a property is the start of keys, as a YAML section with nothing in it is. */
  static boolean isSection(String property) {
    return FORMS.stream()
        .map(form -> form.matcher(property + "."))
        .anyMatch(form -> !form.matches() && form.hitEnd());
  }

  /** Gives what is the same for all keys that mean one setting. */
  String identity() {
    return key.toLowerCase(Locale.ROOT)
        .replace("tidings.brokers.main.", "tidings.broker.")
        .replace('-', '_');
  }

  boolean takesList() {
    return key.endsWith("retry.delays") || key.endsWith("consume-from");
  }
}
