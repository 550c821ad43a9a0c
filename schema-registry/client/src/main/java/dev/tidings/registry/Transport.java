package dev.tidings.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Makes HTTP calls, and turns each way of failing into a {@link RegistryException}. */
final class Transport {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  private record Failure(@Nullable String message, List<Problem> problems) {}

  private final HttpClient http;
  private final String base;
  private final @Nullable String token;
  private final Duration timeout;

  private Transport(HttpClient http, String base, @Nullable String token, Duration timeout) {
    this.http = http;
    this.base = base;
    this.token = token;
    this.timeout = timeout;
  }

  static Transport to(String url, Duration timeout) {
    String base = url.strip().replaceFirst("/+$", "");
    if (!base.matches("(?i)https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")
        || URI.create(base).getHost() == null) {
      // The text is not repeated, since it may hold a password.
      throw new RegistryException.WrongCall(
          400, "a registry's address is http://HOST:PORT or https://HOST, with no user or query");
    }
    return new Transport(
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build(),
        base,
        null,
        timeout);
  }

  Transport withToken(@Nullable String given) {
    String secret = given == null || given.isBlank() ? null : given.strip();
    if (secret != null && !secret.matches("\\p{Graph}+")) {
      throw new RegistryException.WrongCall(
          401, "a registry token is printable ASCII, with no spaces");
    }
    return new Transport(http, base, secret, timeout);
  }

  Transport withTimeout(Duration timeout) {
    return new Transport(http, base, token, timeout);
  }

  /** Adds names and values to a path, leaving out those whose value is null. */
  static String query(String path, @Nullable Object... pairs) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i + 1] != null) {
        query.add(pairs[i] + "=" + URLEncoder.encode(String.valueOf(pairs[i + 1]), UTF_8));
      }
    }
    return path + query;
  }

  <T> T call(String method, String path, @Nullable Object body, Class<T> type) {
    BodyPublisher content =
        body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(RegistryJson.write(body));
    return read(send(method, path, "application/json", content), type);
  }

  byte[] send(String method, String path, String contentType, BodyPublisher body) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + "/api" + path))
        .method(method, body)
        .header("Content-Type", contentType);
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    HttpResponse<byte[]> response = exchange(request.build());
    int status = response.statusCode();
    if (response.headers().firstValue("Tidings-Registry").isEmpty()) {
      throw unreachable(
          "what answers there is no Tidings registry (HTTP " + status
              + response
                  .headers()
                  .firstValue("Location")
                  .map(to -> ", to " + to)
                  .orElse("") + ")",
          null);
    }
    if (status / 100 == 2) {
      return response.body();
    }
    Failure failure = read(response.body(), Failure.class);
    String message = requireNonNullElse(failure.message(), "HTTP " + status);
    if (status == 409) {
      throw new RegistryException.Refused(message, failure.problems());
    }
    throw status / 100 == 4
        ? new RegistryException.WrongCall(status, message)
        : unreachable(message, null);
  }

  /** A request's own timeout ends with the headers, and a server can hang after those. */
  private HttpResponse<byte[]> exchange(HttpRequest request) {
    CompletableFuture<HttpResponse<byte[]>> pending =
        http.sendAsync(request, BodyHandlers.ofByteArray());
    try {
      return pending.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw unreachable(
          cause instanceof ConnectException ? "no connection could be made" : cause.toString(),
          cause);
    } catch (TimeoutException e) {
      throw unreachable("no answer within " + timeout.toMillis() + " ms", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unreachable("the call was interrupted", e);
    } finally {
      pending.cancel(true);
    }
  }

  private <T> T read(byte[] body, Class<T> type) {
    try {
      return RegistryJson.mapper().readValue(body, type);
    } catch (JacksonException e) {
      throw unreachable("its answer cannot be read: " + e.getOriginalMessage(), e);
    }
  }

  private RegistryException unreachable(String why, @Nullable Throwable cause) {
    return new RegistryException.Unreachable(
        "the registry at " + base + " is out of reach: " + why, cause);
  }
}
