package dev.tidings.contracts;

import static java.util.Objects.requireNonNull;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.format.Format;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The values of {@code format} that are asserted. Any other is only a note. */
public final class Formats {
  private static final Set<String> FROM_LIBRARY = Set.of(
      "date",
      "date-time",
      "idn-email",
      "idn-hostname",
      "ipv4",
      "ipv6",
      "iri",
      "iri-reference",
      "time",
      "uri-template",
      "uuid",
      "hostname");

  private static final int MAX_EMAIL = 320;

  /**
   * The library's checks of these recurse or backtrack, so what is longer than any real value never
   * reaches them.
   */
  private static final Map<String, Integer> MAX_LENGTH = Map.of(
      "hostname",
      253,
      "idn-hostname",
      253,
      "idn-email",
      MAX_EMAIL,
      "ipv6",
      100,
      "uri-template",
      8192);

  private static final Pattern TOP_LEVEL_DOMAIN = Pattern.compile("\\.[A-Za-z]{2,63}\\z");
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*+:");
  private static final Map<String, Predicate<String>> CHECKS = checks();

  private Formats() {}

  /** The test for a format, if it is asserted. A format of any draft is asserted in all of them. */
  public static Optional<Predicate<String>> check(Draft draft, String format) {
    return Optional.ofNullable(CHECKS.get(format));
  }

  private static Map<String, Predicate<String>> checks() {
    Map<String, Predicate<String>> checks = new HashMap<>();
    ExecutionContext unused = new ExecutionContext();
    for (Format format : com.networknt.schema.format.Formats.DEFAULT) {
      if (FROM_LIBRARY.contains(format.getName())) {
        int longest = MAX_LENGTH.getOrDefault(format.getName(), Integer.MAX_VALUE);
        checks.put(
            format.getName(), text -> text.length() <= longest && matches(format, unused, text));
      }
    }
    // The library only knows a list of top-level domains, which lacks .internal and .test.
    checks.computeIfPresent(
        "idn-email",
        (key, check) -> text -> text.length() <= MAX_EMAIL
            && check.test(TOP_LEVEL_DOMAIN.matcher(text).replaceFirst(".de")));
    // It takes "//" for an IRI, and refuses capitals in an international host name.
    checks.computeIfPresent(
        "iri", (key, check) -> check.and(text -> SCHEME.matcher(text).lookingAt()));
    // On newer JDKs it also takes "a: ", and a verdict must not depend on the JDK.
    for (String name : List.of("iri", "iri-reference")) {
      checks.computeIfPresent(name, (key, check) -> check.and(text -> text.indexOf(' ') < 0));
    }
    checks.merge("idn-hostname", requireNonNull(checks.get("hostname")), Predicate::or);
    // Each of these is the ASCII part of a wider format, so moving to that one refuses nothing.
    Map.of("email", "idn-email", "uri", "iri", "uri-reference", "iri-reference")
        .forEach((name, wider) ->
            checks.put(name, requireNonNull(checks.get(wider)).and(Formats::isAscii)));
    String pointer = "(?:/(?:[^~]|~[01])*)?$";
    checks.put("json-pointer", new Regex("^" + pointer)::matches);
    checks.put(
        "relative-json-pointer", new Regex("^(?:0|[1-9][0-9]*)(?:#$|" + pointer + ")")::matches);
    checks.put(
        "duration",
        new Regex(
                "^P(?:\\d+W|(?=.)(?:\\d+Y)?(?:\\d+M)?(?:\\d+D)?(?:T(?=.)(?:\\d+H)?(?:\\d+M)?(?:\\d+S)?)?)$")
            ::matches);
    checks.put("regex", Regex::isValid);
    return Map.copyOf(checks);
  }

  private static boolean isAscii(String text) {
    return text.chars().allMatch(c -> c < 0x80);
  }

  private static boolean matches(Format format, ExecutionContext context, String text) {
    try {
      return format.matches(context, text);
    } catch (StackOverflowError e) {
      return Regex.onDeepStack(() -> format.matches(context, text));
    }
  }
}
