package dev.tidings.spi;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A broker's URL taken apart, with the credentials and key stores set beside it.
 *
 * @param scheme in lower case
 * @param hosts at least one; for a URL with no {@code //}, one with an empty name
 * @param path what follows the hosts and their slash, or the colon of a URL with no {@code //};
 *     decoded
 * @param parameters the query, decoded
 * @param username who to log in as
 * @param password the password
 * @param trustStore the authorities to trust instead of the JVM's
 * @param keyStore this service's own key, for mutual TLS
 */
public record Endpoint(
    String scheme,
    List<Host> hosts,
    String path,
    Map<String, String> parameters,
    @Nullable String username,
    @Nullable String password,
    @Nullable Store trustStore,
    @Nullable Store keyStore) {

  /**
   * Builds a TLS context from the stores. It verifies chains; the adapter must have host names
   * verified.
   */
  public SSLContext sslContext() throws BrokerException {
    try {
      KeyManager[] keys = null;
      if (keyStore != null) {
        var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(keyStore.load(), keyStore.secret());
        keys = factory.getKeyManagers();
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trustStore == null ? null : trustStore.load());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw BrokerException.refused("TLS cannot be set up: " + e.getMessage(), e);
    }
  }

  /** Whether a key store or trust store is set. */
  public boolean hasStores() {
    return trustStore != null || keyStore != null;
  }

  /** Gives the URL without credentials or parameters, either of which may be secret. */
  @Override
  public String toString() {
    String names = hosts.stream().map(Host::toString).collect(Collectors.joining(","));
    return names.isEmpty()
        ? scheme + ":" + path
        : scheme + "://" + names + (path.isEmpty() ? "" : "/" + path);
  }

  /**
   * One host.
   *
   * @param name a name or an address; IPv6 in brackets
   * @param port -1 for the protocol's usual one
   */
  public record Host(String name, int port) {
    @Override
    public String toString() {
      return port < 0 ? name : name + ":" + port;
    }
  }

  /**
   * A PKCS12 or JKS file.
   *
   * @param file where it is
   * @param password what opens it
   */
  public record Store(Path file, @Nullable String password) {
    private char[] secret() {
      return requireNonNullElse(password, "").toCharArray();
    }

    private KeyStore load() throws BrokerException {
      try {
        KeyStore store = KeyStore.getInstance(file.toFile(), password == null ? null : secret());
        if (store.size() == 0) {
          throw BrokerException.refused(file + " shows no entries; is its password set?", null);
        }
        return store;
      } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
        throw BrokerException.refused(
            file + " cannot be read as a PKCS12 or JKS store: " + e.getMessage(), e);
      }
    }

    @Override
    public String toString() {
      return file.toString();
    }
  }
}
