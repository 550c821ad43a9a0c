package dev.tidings.registry.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.TidingsException;
import dev.tidings.registry.Role;
import dev.tidings.registry.server.access.Guard;
import dev.tidings.registry.server.access.Token;
import dev.tidings.registry.server.api.Api;
import dev.tidings.registry.server.api.Failure;
import dev.tidings.registry.server.api.Registry;
import dev.tidings.registry.server.api.Requests;
import dev.tidings.registry.server.console.Console;
import dev.tidings.registry.server.store.Database;
import io.javalin.Javalin;
import io.javalin.http.ExceptionHandler;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * A running registry: the HTTP API and the web console.
 *
 * <pre>{@code
 * try (RegistryServer server = RegistryServer.builder().data(Path.of("registry")).port(8081).start()) {
 *   server.join();
 * }
 * }</pre>
 *
 * <p>A shaded jar must merge {@code META-INF/services}, and leave out the signature files of other
 * jars.
 */
public final class RegistryServer implements AutoCloseable {
  private final Database database;
  private final Javalin http;
  private final URI url;
  private final CountDownLatch closed = new CountDownLatch(1);

  private RegistryServer(Database database, Javalin http, URI url) {
    this.database = database;
    this.http = http;
    this.url = url;
  }

  /** Starts describing a server. */
  public static Builder builder() {
    return new Builder();
  }

  /** The address of the console, which is also the one that clients are given. */
  public URI url() {
    return url;
  }

  /** Waits until another thread closes the server. */
  public void join() throws InterruptedException {
    closed.await();
  }

  /** Stops. Closing again does nothing. */
  @Override
  public synchronized void close() {
    if (closed.getCount() > 0) {
      http.stop();
      database.close();
      closed.countDown();
    }
  }

  /** Describes a server. It needs either {@link #data} or {@link #database}. */
  public static final class Builder {
    private final List<Token> tokens = new ArrayList<>();
    private String host = "127.0.0.1";
    private int port = 8081;
    private @Nullable Path data;
    private @Nullable String jdbcUrl;
    private Duration heartbeat = Duration.ofSeconds(20);
    private Clock clock = Clock.systemUTC();

    private Builder() {}

    /** The address to listen on; 127.0.0.1 unless set. Any but a loopback address needs tokens. */
    public Builder host(String host) {
      this.host = host;
      return this;
    }

    /** The port; 8081 unless set, and any free one for 0. */
    public Builder port(int port) {
      if (port < 0 || port > 65_535) {
        throw new IllegalArgumentException("a port is a number from 0 to 65535, not " + port);
      }
      this.port = port;
      return this;
    }

    /** Keeps everything in SQLite, in a folder that is made if need be. */
    public Builder data(Path folder) {
      this.data = folder;
      return this;
    }

    /**
     * Keeps everything in PostgreSQL, which several servers may share:
     * {@code jdbc:postgresql://HOST/DATABASE?user=NAME&password=SECRET}.
     */
    public Builder database(String jdbcUrl) {
      this.jdbcUrl = jdbcUrl;
      return this;
    }

    /**
     * Adds a token. Once there is one, every caller needs one.
     *
     * @param name what the audit log calls its holder
     * @param secret at least 16 characters
     */
    public Builder token(String name, Role role, String secret) {
      tokens.add(new Token(name, role, secret));
      return this;
    }

    /**
     * Adds the tokens in a text, such as a file's: lines of {@code NAME ROLE SECRET}, with
     * {@code #} before a comment line.
     */
    public Builder tokens(String lines) {
      tokens.addAll(Token.parse(lines));
      return this;
    }

    /** How often running services are asked to report; every 20 seconds unless set. */
    public Builder heartbeat(Duration heartbeat) {
      if (heartbeat.compareTo(Duration.ofMillis(100)) < 0) {
        throw new IllegalArgumentException("a heartbeat is at least 100 ms");
      }
      this.heartbeat = heartbeat;
      return this;
    }

    Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /**
     * Migrates the database, and returns once the server answers.
     *
     * @throws IllegalArgumentException if the settings do not go together
     * @throws TidingsException if the database cannot be opened, or the port cannot be had
     */
    public RegistryServer start() {
      InetAddress address = address();
      Guard guard = new Guard(tokens, clock);
      Database database = open();
      try {
        Javalin http =
            serve(Registry.of(database, heartbeat, guard)).start(address.getHostAddress(), port);
        String name = address.isAnyLocalAddress()
            ? "localhost"
            : address.isLoopbackAddress() ? address.getHostAddress() : host;
        return new RegistryServer(
            database, http, new URI("http", null, name, http.port(), null, null, null));
      } catch (Exception e) {
        database.close();
        throw failure("listen on " + host + ":" + port, e);
      }
    }

    private InetAddress address() {
      try {
        InetAddress address = InetAddress.getByName(host);
        if (tokens.isEmpty() && !address.isLoopbackAddress()) {
          throw new IllegalArgumentException(
              "with no tokens, the registry listens on loopback alone; give it tokens to listen on "
                  + host);
        }
        return address;
      } catch (UnknownHostException e) {
        throw new IllegalArgumentException("no address is known for the host " + host, e);
      }
    }

    private Database open() {
      if ((data == null) == (jdbcUrl == null)) {
        throw new IllegalArgumentException(
            "the registry needs either a data folder or a database's URL, and not both");
      }
      try {
        return data != null
            ? Database.inFolder(data, clock)
            : Database.at(requireNonNull(jdbcUrl), clock);
      } catch (IllegalArgumentException e) {
        throw e;
      } catch (IOException | RuntimeException e) {
        throw failure("open " + (data != null ? data : "its database"), e);
      }
    }

    private static TidingsException failure(String attempt, Exception e) {
      return new TidingsException(
          "the registry cannot " + attempt + ": "
              + (e instanceof IOException
                  ? e
                  : requireNonNullElse(e.getCause(), e).getMessage()),
          e);
    }

    private Javalin serve(Registry registry) {
      return Javalin.create(config -> {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
        config.http.prefer405over404 = true;
        config.routes.before(registry.guard()::screen);
        new Api(registry, config.routes).install();
        Console console = new Console(registry, config.routes, clock);
        console.install();
        ExceptionHandler<Exception> explain = (e, request) -> {
          Failure failure = Failure.of(e);
          Requests.discardBody(request);
          request.status(failure.status());
          if (request.path().startsWith("/api/")) {
            Api.send(request, failure);
          } else {
            console.explain(request, failure);
          }
        };
        config.routes.exception(Exception.class, explain);
        config.routes.exception(HttpResponseException.class, explain);
      });
    }
  }
}
