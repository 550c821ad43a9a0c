package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.Draft;
import dev.tidings.contracts.Formats;
import dev.tidings.contracts.compatibility.TextRule.Bounds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What is known of each asserted format: a pattern for strings that the validator surely accepts, a
 * pattern beyond which it accepts none, its greatest length, and the formats that include it.
 */
final class FormatRules {
  private static final String HEX = "[0-9a-fA-F]";
  private static final String LEAP_YEAR =
      "(\\d\\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)";
  private static final String DATE =
      "(\\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|"
          + LEAP_YEAR
          + "-02-29)";
  private static final String MINUTE = "([01]\\d|2[0-3]):[0-5]\\d";
  private static final String FRACTION_AND_OFFSET = "(\\.\\d+)?([Zz]|[+-]" + MINUTE + ")";
  private static final String TIME = MINUTE + ":[0-5]\\d" + FRACTION_AND_OFFSET;

  /** Whether a second may be the 60th depends on the time and the offset together. */
  private static final String LEAP_TIME = MINUTE + ":([0-5]\\d|60)" + FRACTION_AND_OFFSET;

  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final String IPV4 = OCTET + "(\\." + OCTET + "){3}";
  private static final String LABEL = "[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?";
  private static final String HOST = LABEL + "(\\." + LABEL + ")*";
  private static final String SAFE = "([\\w.~/:@=&,;!$'()*?+-]|%" + HEX + "{2})*";
  private static final String AUTHORITY = "//([\\w.~-]+@)?[\\w.~-]+(:\\d+)?";
  private static final String AFTER_AUTHORITY = "([/?]" + SAFE + ")?(#" + SAFE + ")?";
  private static final String SCHEME = "[a-zA-Z][a-zA-Z0-9+.-]*:";
  private static final String URI =
      SCHEME + "(" + AUTHORITY + AFTER_AUTHORITY + "|/?[\\w+]" + SAFE + "(#" + SAFE + ")?)";
  private static final String REFERENCE =
      URI + "|/|(" + AUTHORITY + "|(/|///+)?[\\w.~-]+|(?!/))" + AFTER_AUTHORITY;
  private static final String URI_CHARACTERS = "[!#-;=?-\\[\\]_a-z~]*";
  private static final String ATOM = "[\\w!#$%&'*+/=?^`{|}~-]+";
  private static final String EMAIL =
      "(?=[^@]{1,64}@)" + ATOM + "(\\." + ATOM + ")*@(" + LABEL + "\\.){1,3}[a-zA-Z]{2,63}";

  /** Only quotes and backslashes let the part before the at sign hold more than atoms. */
  private static final String AT_MOST_EMAIL =
      "([^\\x00- \"(),:;<>@\\[\\\\\\]]+|[^]*[\"\\\\][^]*)@[^@ ]+";

  private static final String POINTER = "(/([^~]|~[01])*)?";
  private static final String ANYTHING = "[^]*";

  private record Format(TextRule rule, int maxLength, List<String> wider) {}

  private static final Map<String, Format> FORMATS = new LinkedHashMap<>();

  static {
    exact("date", DATE, "2026-03-01");
    exact(
        "uuid",
        "H{8}-H{4}-H{4}-H{4}-H{12}".replace("H", HEX),
        "3f2b8c1e-7a4d-4e9b-8c55-0d6f1a2b3c4d");
    exact("ipv4", IPV4, "192.0.2.1");
    exact("ipv6", ipv6(), "2001:db8::1");
    exact("json-pointer", POINTER, "/items/0");
    exact("relative-json-pointer", "(0|[1-9]\\d*)(#|" + POINTER + ")", "1/name");
    exact(
        "duration",
        "P(\\d+W|(?=.)(\\d+Y)?(\\d+M)?(\\d+D)?(T(?=.)(\\d+H)?(\\d+M)?(\\d+S)?)?)",
        "PT30M");
    add(
        "date-time",
        DATE + "[Tt]" + TIME,
        DATE + "[Tt]" + LEAP_TIME,
        0,
        "2026-03-01T10:00:00Z 2026-03-01T10:00:00+01:00 2026-03-01T10:00:00.250Z");
    add("time", TIME, LEAP_TIME, 0, "10:00:00Z 10:00:00+01:00");
    add("hostname", HOST, HOST, 253, "example.com");
    add("idn-hostname", HOST, "[^ ]+", 253, "bücher.example");
    add("email", EMAIL, "(?=[\\x00-\\x7f]*$)" + AT_MOST_EMAIL, 320, "ada@example.com", "idn-email");
    add("idn-email", EMAIL, AT_MOST_EMAIL, 320, "zoë@example.com");
    add(
        "uri",
        URI,
        SCHEME + URI_CHARACTERS,
        0,
        "https://example.com/a http://example.com/a ftp://example.com/a",
        "uri-reference",
        "iri");
    add("uri-reference", REFERENCE, URI_CHARACTERS, 0, "/orders/1", "iri-reference");
    add("iri", URI, SCHEME + "[^ ]*", 0, "https://example.com/café", "iri-reference");
    add("iri-reference", REFERENCE, "[^ ]*", 0, "/café");
    add("uri-template", "[\\w/:.-]*(\\{[a-z]+}[\\w/:.-]*)?", "[^<>]*", 8192, "/orders/{id}");
    add("regex", "\\w{0,99}", ANYTHING, 0, "^[a-z]+$");
  }

  /** A string of each format, and some that few formats allow. */
  static final List<String> SAMPLES = samples();

  private FormatRules() {}

  /** The strings of a format. One that the validator does not assert holds them all. */
  static Formula formula(String name, Logic logic) {
    if (check(name).isEmpty()) {
      return Logic.TRUE;
    }
    Format format = FORMATS.get(name);
    if (format == null) {
      return logic.is(new Atom.Matches(rule(name, "[]", ANYTHING, List.of())));
    }
    List<Formula> parts = new ArrayList<>(List.of(logic.is(new Atom.Matches(format.rule))));
    parts.add(format.maxLength > 0 ? logic.atMost(format.maxLength) : Logic.TRUE);
    format.wider.forEach(wider -> parts.add(formula(wider, logic)));
    return logic.all(parts);
  }

  static List<String> names() {
    return List.copyOf(FORMATS.keySet());
  }

  /** Eight groups, or fewer around a "::". An IPv4 address may stand for the last two. */
  private static String ipv6() {
    List<String> forms = new ArrayList<>(List.of("(G:){7}G", "(G:){6}" + IPV4));
    for (int before = 0; before <= 7; before++) {
      String start = before == 0 ? "::" : "(G:){" + before + "}:";
      forms.add(start);
      if (before <= 6) {
        forms.add(start + "(G:){0," + (6 - before) + "}G");
      }
      if (before <= 5) {
        forms.add(start + "(G:){0," + (5 - before) + "}" + IPV4);
      }
    }
    return String.join("|", forms).replace("G", HEX + "{1,4}");
  }

  private static void exact(String name, String pattern, String sample) {
    add(name, pattern, pattern, 0, sample);
  }

  private static void add(
      String name, String inner, String outer, int maxLength, String samples, String... wider) {
    FORMATS.put(
        name,
        new Format(
            rule(name, inner, outer, List.of(samples.split(" "))), maxLength, List.of(wider)));
  }

  private static TextRule rule(String name, String inner, String outer, List<String> samples) {
    return new TextRule(
        "format " + name,
        samples,
        // These are made once and shared, so no single verdict pays for them.
        unused -> {
          Language least = whole(inner).inner();
          return new Bounds(least, inner.equals(outer) ? least : whole(outer).outer());
        },
        () -> check(name).orElseThrow());
  }

  private static Bounds whole(String pattern) {
    return Patterns.bounds("^(" + pattern + ")$", new Budget(Long.MAX_VALUE));
  }

  private static Optional<Predicate<String>> check(String name) {
    return Formats.check(Draft.DRAFT_2020_12, name);
  }

  private static List<String> samples() {
    List<String> samples = new ArrayList<>(List.of("(", "a b", "%", "{", "é", "http://a::1/"));
    FORMATS.values().forEach(format -> samples.addAll(format.rule.samples()));
    return List.copyOf(samples);
  }
}
