package dev.tidings.registry.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.contracts.ContractId;
import java.net.URLEncoder;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The console's addresses. */
public final class Links {
  private Links() {}

  /** A contract's page. */
  public static String contract(String name) {
    return "/contracts/" + name;
  }

  /** A version's page. */
  public static String version(ContractId id) {
    return contract(id.name()) + "/versions/" + id.version();
  }

  /** The difference between two versions. */
  public static String diff(ContractId from, ContractId to) {
    return with(contract(from.name()) + "/diff", "from", from.version(), "to", to.version());
  }

  /** A service's page. Its name may hold a slash, so it goes in the query. */
  public static String service(String name) {
    return with("/service", "name", name);
  }

  /** A path with names and values, less those whose value is null or empty. */
  public static String with(String path, @Nullable Object... pairs) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (int i = 0; i < pairs.length; i += 2) {
      String value = Objects.toString(pairs[i + 1], "");
      if (!value.isEmpty()) {
        query.add(pairs[i] + "=" + URLEncoder.encode(value, UTF_8));
      }
    }
    return path + query;
  }
}
