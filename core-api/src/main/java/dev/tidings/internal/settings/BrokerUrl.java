package dev.tidings.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Endpoint;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses {@code scheme://user:password@a:1,b:2/path?query},
 * {@code (scheme://a:1,scheme://b:2)?query} and {@code scheme:path}. Its errors never quote the
 * URL, which may hold a password.
 */
final class BrokerUrl {
  private static final Pattern LIST = Pattern.compile("\\((.+)\\)(?:\\?(.*))?");
  private static final Pattern WITH_HOSTS =
      Pattern.compile("([A-Za-z][\\w+-]*)://(?:([^/?]*)@)?([^/?@]+)(?:/([^?@]*))?(?:\\?(.*))?");
  private static final Pattern WITHOUT_HOSTS = Pattern.compile("([A-Za-z][\\w+-]*):(?!//)(.*)");
  private static final Pattern HOST =
      Pattern.compile("([\\w.-]+|\\[[0-9A-Fa-f:.]+])(?::(\\d{1,5}))?");

  private String scheme = "";
  private String path = "";
  private @Nullable String username;
  private @Nullable String password;
  private final List<Endpoint.Host> hosts = new ArrayList<>();
  private final Map<String, String> parameters = new LinkedHashMap<>();

  private BrokerUrl() {}

  static Endpoint parse(String text) {
    BrokerUrl url = new BrokerUrl();
    Matcher list = LIST.matcher(text);
    Matcher local = WITHOUT_HOSTS.matcher(text);
    if (list.matches()) {
      for (String part : list.group(1).split(",\\s*(?=\\w+://)", -1)) {
        url.add(part);
      }
      url.query(list.group(2));
    } else if (text.startsWith("\"") || text.startsWith("'")) {
      throw new IllegalArgumentException("the URL is in quotes; remove them");
    } else if (local.matches()
        && (local.group(1).equalsIgnoreCase("embedded") || !text.contains("@"))) {
      // Otherwise it may be user:password@host with the scheme forgotten.
      url.scheme = local.group(1);
      url.path = local.group(2);
      url.hosts.add(new Endpoint.Host("", -1));
    } else {
      url.add(text);
    }
    return url.endpoint();
  }

  private Endpoint endpoint() {
    String user = parameters.remove("user");
    String secret = parameters.remove("password");
    return new Endpoint(
        scheme.toLowerCase(Locale.ROOT),
        List.copyOf(hosts),
        path,
        Map.copyOf(parameters),
        username != null ? username : user,
        password != null ? password : secret,
        null,
        null);
  }

  private void add(String text) {
    Matcher url = WITH_HOSTS.matcher(text);
    if (!url.matches() || !(scheme.isEmpty() || scheme.equalsIgnoreCase(url.group(1)))) {
      throw malformed();
    }
    scheme = url.group(1);
    if (url.group(2) != null) {
      String[] credentials = url.group(2).split(":", 2);
      username = decode(credentials[0]);
      password = credentials.length > 1 ? decode(credentials[1]) : null;
    }
    for (String name : url.group(3).split(",", -1)) {
      Matcher host = HOST.matcher(name.strip());
      int port = host.matches() && host.group(2) != null ? Integer.parseInt(host.group(2)) : -1;
      if (!host.matches() || port == 0 || port > 65_535) {
        throw malformed();
      }
      hosts.add(new Endpoint.Host(host.group(1), port));
    }
    if (url.group(4) != null) {
      path = decode(url.group(4));
    }
    query(url.group(5));
  }

  private void query(@Nullable String query) {
    if (query == null || query.isEmpty()) {
      return;
    }
    for (String parameter : query.split("[&;]", -1)) {
      String[] pair = parameter.split("=", 2);
      if (pair.length < 2 || !pair[0].matches("[\\w.-]+")) {
        throw malformed();
      }
      parameters.put(pair[0], decode(pair[1]));
    }
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed(); // The cause would quote the text.
    }
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "this is not a broker URL such as amqp://user:password@host:5672/vhost,"
            + " tcp://host:61616, (tcp://a:61616,tcp://b:61616) or embedded:. In a password, write / ? % as %2F %3F %25");
  }
}
