package dev.tidings.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.contracts.Spelling;
import dev.tidings.internal.topic.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers settings from their sources, each overriding the last, and notes every mistake. */
public final class SettingsReader {
  private static final String FILE = "tidings.properties";
  private static final String PREFIX = "tidings.";
  private static final String OVERRIDE = "setting ";
  private static final String VARIABLE_PREFIX = "TIDINGS_";

  /** What Kubernetes injects for a Service named {@code tidings} or {@code tidings-something}. */
  private static final Pattern INJECTED = Pattern.compile(
      "TIDINGS(_\\w+)?_(SERVICE_HOST|SERVICE_PORT(_\\w+)?|PORT|PORT_\\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)");

  /** In a variable's name, {@code tls_keystore_password} also ends like {@code password}. */
  private static final List<Setting<?>> LONGEST_FIRST = Setting.all().stream()
      .sorted(Comparator.comparingInt(setting -> -setting.key().length()))
      .toList();

  private record Given(String place, String text) {}

  private final Map<Setting<?>, Map<String, Given>> given = new LinkedHashMap<>();
  private final Collection<String> problems;

  private SettingsReader(Collection<String> problems) {
    this.problems = problems;
  }

  /**
   * Reads the class path's file, the environment, system properties and the overrides, adding
   * mistakes to problems.
   */
  public static Settings read(
      ClassLoader loader, Map<String, String> overrides, Collection<String> problems) {
    return read(loader, overrides, true, problems);
  }

  /** Reads them for a bus that may find its main broker without a URL. */
  public static Settings read(
      ClassLoader loader,
      Map<String, String> overrides,
      boolean needsUrl,
      Collection<String> problems) {
    SettingsReader reader = new SettingsReader(problems);
    URL file = loader.getResource(FILE);
    if (file != null) {
      reader.readFile(file);
    }
    new TreeMap<>(System.getenv()).forEach(reader::variable);
    for (String key : new TreeSet<>(System.getProperties().stringPropertyNames())) {
      if (key.startsWith(PREFIX)) {
        reader.property(key, System.getProperty(key, ""), "system property " + key);
      }
    }
    overrides.forEach((key, value) -> reader.property(key, value, OVERRIDE + key));
    return reader.finish(needsUrl);
  }

  private void readFile(URL file) {
    Properties properties = new Properties();
    try (InputStream in = file.openStream()) {
      String text =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
      properties.load(new StringReader(text.replaceFirst("^\uFEFF", "")));
    } catch (CharacterCodingException e) {
      problems.add(FILE + " is not UTF-8 text");
    } catch (IOException | IllegalArgumentException e) {
      problems.add(FILE + " cannot be read: " + e.getMessage());
    }
    for (String key : new TreeSet<>(properties.stringPropertyNames())) {
      property(key, properties.getProperty(key), key + " in " + FILE);
    }
  }

  private void variable(String variable, String text) {
    if (!variable.startsWith(VARIABLE_PREFIX) || INJECTED.matcher(variable).matches()) {
      return;
    }
    String place = "environment variable " + variable;
    String key = Settings.fold(variable.substring(VARIABLE_PREFIX.length()));
    if (accept(
            key.replaceFirst("^broker_", "brokers_" + Settings.MAIN_BROKER + "_"),
            text,
            place,
            Settings::fold)
        == null) {
      List<String> known = knownKeys(key.split("_", -1)).stream()
          .map(k -> VARIABLE_PREFIX + Settings.fold(k).toUpperCase(Locale.ROOT))
          .toList();
      problems.add(place + " is unknown" + Spelling.hint(variable, known));
    }
  }

  private void property(String fullKey, String text, String place) {
    String prefix = fullKey.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) ? PREFIX : "";
    String key = fullKey.substring(prefix.length());
    String name = accept(
        key.replaceFirst("(?i)^broker\\.", "brokers." + Settings.MAIN_BROKER + "."),
        text,
        place,
        k -> k);
    if (name == null) {
      List<String> known =
          knownKeys(key.split("\\.", -1)).stream().map(k -> prefix + k).toList();
      problems.add(place + " is unknown" + Spelling.hint(fullKey, known));
    } else if (!name.isEmpty()) {
      try {
        Words.checkName(key.substring(0, key.indexOf('.') - 1), name);
      } catch (IllegalArgumentException e) {
        problems.add(place + ": " + e.getMessage());
      }
    }
  }

  /** Records a value, and gives the name inside its key; null if the key is unknown. */
  private @Nullable String accept(
      String key, String text, String place, UnaryOperator<String> spelling) {
    for (Setting<?> setting : LONGEST_FIRST) {
      String form = Pattern.quote(spelling.apply(setting.key())).replace("*", "\\E(.+)\\Q");
      Matcher match = Pattern.compile(form, Pattern.CASE_INSENSITIVE).matcher(key);
      if (match.matches()) {
        String name = match.groupCount() == 0 ? "" : match.group(1);
        // A blank value is how deployment templates say "not set".
        if (!text.isBlank()) {
          String value = setting.key().endsWith("password") ? text : text.strip();
          given
              .computeIfAbsent(setting, s -> new LinkedHashMap<>())
              .put(Settings.fold(name), new Given(place, value));
        } else if (place.startsWith(OVERRIDE) && given.containsKey(setting)) {
          given.get(setting).remove(Settings.fold(name));
        }
        return name;
      }
    }
    return null;
  }

  /** Gives the keys that a wrong one may have meant, using the name that it seems to hold. */
  private static List<String> knownKeys(String[] words) {
    List<String> keys = new ArrayList<>();
    for (Setting<?> setting : Setting.all()) {
      keys.add(setting.key().replace("brokers.*.", "broker.").replace("*", "NAME"));
      if (words.length > 2) {
        keys.add(setting.key().replace("*", words[1]));
      }
    }
    return keys;
  }

  private Settings finish(boolean needsUrl) {
    Map<Setting<?>, Map<String, Object>> values = new HashMap<>();
    given.forEach((setting, byName) -> byName.forEach((name, value) -> {
      try {
        Object parsed = setting.parser().apply(value.text());
        values.computeIfAbsent(setting, s -> new TreeMap<>()).put(name, parsed);
      } catch (IllegalArgumentException e) {
        problems.add(value.place() + ": " + e.getMessage());
      }
    }));
    Settings settings = new Settings(values, Placeholders.system());
    checkBrokerNames(settings, needsUrl);
    return settings;
  }

  private void checkBrokerNames(Settings settings, boolean needsUrl) {
    Set<String> brokers = given.getOrDefault(Setting.BROKER_URL, Map.of()).keySet();
    if (needsUrl && !brokers.contains(Settings.MAIN_BROKER)) {
      problems.add(
          "tidings.broker.url is not set. Set it, or TIDINGS_BROKER_URL, to amqp://host for RabbitMQ,"
              + " tcp://host:61616 for Artemis, or embedded: for a broker in this process");
    }
    given.forEach((setting, byName) -> byName.forEach((name, value) -> {
      List<String> named = List.of();
      if (setting.key().startsWith("brokers.")) {
        named = List.of(name);
      } else if (setting.equals(Setting.CHANNEL_PUBLISH_TO)) {
        named = settings.find(Setting.CHANNEL_PUBLISH_TO, name).stream().toList();
      } else if (setting.equals(Setting.CHANNEL_CONSUME_FROM)) {
        named = settings.find(Setting.CHANNEL_CONSUME_FROM, name).orElse(List.of());
      }
      named.stream()
          .filter(broker -> !brokers.contains(broker) && !broker.equals(Settings.MAIN_BROKER))
          .forEach(broker -> problems.add(value.place() + ": tidings.brokers." + broker
              + ".url is not set" + Spelling.hint(broker, brokers)));
    }));
  }
}
