package dev.tidings.spring;

import dev.tidings.SetupException;
import dev.tidings.Tidings;
import dev.tidings.tooling.SettingsView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;
import org.springframework.util.PlaceholderResolutionException;

/**
 * The {@code tidings.*} properties of Spring's environment, each from the first source that has it.
 * The bus itself checks them, so unknown keys are passed on too.
 */
final class SpringSettings {
  private static final String SERVICE = "tidings.service";

  private record Value(String key, String text, String origin) {}

  private final ConfigurableEnvironment environment;
  private final Map<String, Value> values = new LinkedHashMap<>();
  private final List<String> problems = new ArrayList<>();

  SpringSettings(ConfigurableEnvironment environment) {
    this.environment = environment;
    environment.getPropertySources().stream()
        .filter(
            source -> !ConfigurationPropertySources.isAttachedConfigurationPropertySource(source))
        .forEach(this::read);
  }

  boolean usesEmbeddedBroker() {
    return values.values().stream()
        .anyMatch(
            value -> value.key().endsWith(".url") && value.text().matches("(?is)\\s*embedded:.*"));
  }

  void applyTo(Tidings.Builder builder) {
    if (!problems.isEmpty()) {
      throw new SetupException(problems);
    }
    String application = environment.getProperty("spring.application.name", "");
    if (!application.isBlank() && !hasService()) {
      values.put(SERVICE, new Value(SERVICE, application, "spring.application.name"));
    }
    values.values().forEach(value -> builder.set(value.key(), value.text()));
  }

  private boolean hasService() {
    Value given = values.get(SERVICE);
    if (given != null) {
      return !given.text().isBlank();
    }
    ClassLoader loader = Objects.requireNonNull(ClassUtils.getDefaultClassLoader());
    return SettingsView.read(loader, Map.of()).service().isPresent();
  }

  /** Adds to each mistake in a setting where that was written. */
  SetupException withOrigins(SetupException failure) {
    SetupException explained =
        new SetupException(failure.problems().stream().map(this::withOrigin).toList());
    explained.setStackTrace(failure.getStackTrace());
    return explained;
  }

  private String withOrigin(String problem) {
    return values.values().stream()
        .filter(value -> problem.startsWith("setting " + value.key() + " ")
            || problem.startsWith("setting " + value.key() + ":"))
        .findFirst()
        .map(value -> problem + " (from " + value.origin() + ")")
        .orElse(problem);
  }

  private void read(PropertySource<?> source) {
    boolean variables = source instanceof SystemEnvironmentPropertySource;
    // As in Spring, a list comes whole from one source.
    Map<String, TreeMap<Integer, Value>> found = new LinkedHashMap<>();
    for (String name : names(source)) {
      Object raw = source.getProperty(name);
      Optional<Spelled> known =
          Spelled.parse(name).filter(spelled -> spelled.index() < 0 || spelled.takesList());
      String origin = Objects.toString(OriginLookup.getOrigin(source, name), source.getName());
      String text = raw instanceof Collection<?> list
          ? list.stream().map(String::valueOf).collect(Collectors.joining(","))
          : Objects.toString(raw, "");
      if (known.isEmpty()) {
        // The bus reads the variables itself, and knows which of them Kubernetes injects.
        if (!variables && !((text.isBlank() || text.equals("{}")) && Spelled.isSection(name))) {
          values.putIfAbsent(name, new Value(name, text, origin));
        }
      } else if (!values.containsKey(known.get().identity())) {
        String key = known.get().key();
        if (text.isBlank() && key.endsWith("retry.delays") && !variables) {
          problems.add(key + " is empty; for no retries, write none (from " + origin + ")");
        }
        // A password in a variable may look like a placeholder and be none.
        text = variables ? environment.resolvePlaceholders(text) : resolve(key, text, origin);
        found
            .computeIfAbsent(known.get().identity(), identity -> new TreeMap<>())
            .put(known.get().index(), new Value(key, text, origin));
      }
    }
    found.forEach((identity, items) -> {
      Value first = items.firstEntry().getValue();
      String text = items.containsKey(-1)
          ? first.text()
          : items.values().stream().map(Value::text).collect(Collectors.joining(","));
      values.put(identity, new Value(first.key(), text, first.origin()));
    });
  }

  private static List<String> names(PropertySource<?> source) {
    return source instanceof EnumerablePropertySource<?> listed
        ? Arrays.stream(listed.getPropertyNames())
            .filter(name -> name.matches("(?is)tidings[._].*"))
            .toList()
        : Spelled.KEYS.stream()
            .filter(key -> !key.contains("*") && source.containsProperty(key))
            .toList();
  }

  private String resolve(String key, String text, String origin) {
    try {
      return environment.resolveRequiredPlaceholders(text);
    } catch (PlaceholderResolutionException e) {
      // The rest of the message quotes the value, which may hold a password.
      String cause = String.valueOf(e.getMessage()).replaceFirst("(?s) in value .*", "");
      problems.add(key + ": " + cause + " (from " + origin + ")");
      return "";
    }
  }
}
