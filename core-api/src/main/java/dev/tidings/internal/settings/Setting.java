package dev.tidings.internal.settings;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Spelling;
import dev.tidings.internal.topic.Words;
import dev.tidings.spi.Endpoint;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A setting that exists. This file is the list of them.
 *
 * @param key what follows {@code tidings.}; a {@code *} stands for the name of a channel, group or
 *     broker
 * @param parser turns text into the value, or throws {@link IllegalArgumentException}
 * @param fallback the default, as text
 * @param <T> the value
 */
public record Setting<T>(
    String key, Function<String, T> parser, @Nullable String fallback) {
  private static final List<Setting<?>> KNOWN = new ArrayList<>();

  /** The most handlers of one group that can run at once in one process. */
  public static final int MAX_CONCURRENCY = 1000;

  /** The prefixes under which CloudEvents attributes travel as headers. */
  public static final List<String> ATTRIBUTE_PREFIXES =
      List.of("cloudEvents:", "ce_", "cloudEvents_", "ce-");

  public static final Setting<String> SERVICE = add("service", Setting::service, "unnamed");
  public static final Setting<String> NAMESPACE = add("namespace", Setting::namespace, null);
  public static final Setting<Path> CONTRACTS_DIR = add("contracts.dir", Path::of, null);
  public static final Setting<Duration> CONNECT_TIMEOUT =
      add("connect.timeout", Durations::parse, "30s");
  public static final Setting<Duration> PUBLISH_TIMEOUT =
      add("publish.timeout", Durations::parse, "30s");
  public static final Setting<Duration> CLOSE_TIMEOUT =
      add("close.timeout", Durations::parse, "20s");
  public static final Setting<List<Duration>> RETRY_DELAYS =
      add("retry.delays", Durations::parseDelays, "1s,5s,30s,2m,10m");
  static final Setting<Duration> HANDLER_TIMEOUT =
      add("handler.timeout", Durations::parseTimeout, "25m");
  static final Setting<Integer> PREFETCH_MAX =
      add("prefetch.max", text -> count(text, 65_535), null);
  public static final Setting<Boolean> DECLARE = add("declare", Setting::bool, "true");

  public static final Setting<Duration> INBOX_MEMORY = add("inbox.memory", Durations::parse, "30d");

  public static final Setting<URI> REGISTRY_URL = add("registry.url", Setting::webAddress, null);
  public static final Setting<String> REGISTRY_TOKEN = add("registry.token", text -> text, null);
  public static final Setting<String> ENVIRONMENT =
      add("environment", text -> Words.checkName("environment", text), "default");

  // The main broker's keys are these with "broker." in place of "brokers.*.".
  static final Setting<Endpoint> BROKER_URL = add("brokers.*.url", BrokerUrl::parse, null);
  static final Setting<String> BROKER_USERNAME = add("brokers.*.username", text -> text, null);
  static final Setting<String> BROKER_PASSWORD = add("brokers.*.password", text -> text, null);
  static final Setting<Path> TRUSTSTORE = add("brokers.*.tls.truststore", Path::of, null);
  static final Setting<String> TRUSTSTORE_PASSWORD =
      add("brokers.*.tls.truststore-password", text -> text, null);
  static final Setting<Path> KEYSTORE = add("brokers.*.tls.keystore", Path::of, null);
  static final Setting<String> KEYSTORE_PASSWORD =
      add("brokers.*.tls.keystore-password", text -> text, null);

  static final Setting<String> CHANNEL_ADDRESS = add("channels.*.address", text -> text, null);
  static final Setting<String> CHANNEL_EXCHANGE_TYPE =
      add("channels.*.exchange-type", text -> oneOf(text, "topic", "fanout"), "topic");
  static final Setting<Boolean> CHANNEL_DECLARE = add("channels.*.declare", Setting::bool, null);
  static final Setting<Boolean> CHANNEL_JMS_TEXT =
      add("channels.*.jms-text", Setting::bool, "false");
  public static final Setting<String> CHANNEL_ATTRIBUTE_PREFIX =
      add("channels.*.attribute-prefix", Setting::attributePrefix, null);
  public static final Setting<Duration> CHANNEL_HISTORY =
      add("channels.*.history", text -> Durations.checkRetention(Durations.parse(text)), null);
  public static final Setting<ContractId> CHANNEL_CONTRACT =
      add("channels.*.contract", ContractId::parse, null);
  public static final Setting<String> CHANNEL_PUBLISH_TO =
      add("channels.*.publish-to", Settings::fold, Settings.MAIN_BROKER);
  public static final Setting<List<String>> CHANNEL_CONSUME_FROM =
      add("channels.*.consume-from", Setting::names, null);

  public static final Setting<Integer> GROUP_CONCURRENCY =
      add("groups.*.concurrency", text -> count(text, MAX_CONCURRENCY), null);
  static final Setting<Duration> GROUP_HANDLER_TIMEOUT =
      add("groups.*.handler.timeout", Durations::parseTimeout, null);
  public static final Setting<Boolean> GROUP_OUTAGE =
      add("groups.*.outage", Setting::onOrOff, "on");
  public static final Setting<Double> GROUP_RATE = add("groups.*.rate", Setting::rate, null);
  public static final Setting<List<Duration>> GROUP_RETRY_DELAYS =
      add("groups.*.retry.delays", Durations::parseDelays, null);
  public static final Setting<Boolean> GROUP_FROM_HISTORY =
      add("groups.*.from-history", Setting::bool, null);
  public static final Setting<String> GROUP_QUEUE = add("groups.*.queue", text -> text, null);

  /** Gives every setting. */
  public static List<Setting<?>> all() {
    return Collections.unmodifiableList(KNOWN);
  }

  private static <T> Setting<T> add(
      String key, Function<String, T> parser, @Nullable String fallback) {
    Setting<T> setting = new Setting<>(key, parser, fallback);
    KNOWN.add(setting);
    return setting;
  }

  private static String oneOf(String text, String... choices) {
    String choice = text.toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(choice)) {
      throw new IllegalArgumentException("'" + text + "' is not " + String.join(" or ", choices)
          + Spelling.hint(choice, List.of(choices)));
    }
    return choice;
  }

  private static boolean bool(String text) {
    return oneOf(text, "true", "false").equals("true");
  }

  private static String service(String text) {
    if (!text.matches("[A-Za-z0-9_.:/-]{1,200}")) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a service name, which is 1 to 200 of A-Z, a-z, 0-9 and _.:/-");
    }
    return text;
  }

  /** It is kept short, so that RabbitMQ has room for the longest name behind it. */
  private static String namespace(String text) {
    if (!text.matches("[A-Za-z0-9_-]{1,40}")) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a namespace, which is 1 to 40 of A-Z, a-z, 0-9, '_' and '-'");
    }
    if (Set.of("tidings", "amq", "activemq").contains(text)) {
      throw new IllegalArgumentException("the names that start with '" + text + ".' are taken");
    }
    return text;
  }

  private static String attributePrefix(String text) {
    return ATTRIBUTE_PREFIXES.stream()
        .filter(text::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("'" + text + "' is none of "
            + String.join(", ", ATTRIBUTE_PREFIXES) + Spelling.hint(text, ATTRIBUTE_PREFIXES)));
  }

  private static URI webAddress(String text) {
    if (!text.matches("(?i)https?://(\\[[0-9a-f:.]+]|[a-z0-9_.-]+)(:\\d{1,5})?(/[\\w./~-]*)?")) {
      throw new IllegalArgumentException(
          "this is not an address such as http://host:8080; a token goes in tidings.registry.token");
    }
    return URI.create(text);
  }

  private static List<String> names(String text) {
    return Arrays.stream(text.split(",", -1))
        .map(name -> Settings.fold(name.strip()))
        .distinct()
        .toList();
  }

  private static int count(String text, int most) {
    if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > most) {
      throw new IllegalArgumentException("'" + text + "' is not a number from 1 to " + most);
    }
    return Integer.parseInt(text);
  }

  /** YAML turns {@code on} and {@code off} into {@code true} and {@code false}. */
  private static boolean onOrOff(String text) {
    return text.matches("(?i)true|false")
        ? bool(text)
        : oneOf(text, "on", "off").equals("on");
  }

  private static double rate(String text) {
    if (!text.matches("\\d{1,7}(\\.\\d{1,6})?") || Double.parseDouble(text) < 0.001) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a number of messages a second, such as 50 or 0.5, from 0.001 up");
    }
    return Double.parseDouble(text);
  }
}
