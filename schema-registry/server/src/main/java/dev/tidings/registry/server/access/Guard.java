package dev.tidings.registry.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.registry.RegistryException;
import dev.tidings.registry.Role;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HandlerType;
import io.javalin.http.SameSite;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks tokens and sessions, and keeps other sites' pages from using a browser that can reach the
 * registry.
 */
public final class Guard {
  private static final String COOKIE = "tidings-session";
  private static final Duration SESSION = Duration.ofHours(12);
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:\\d+)?");
  private static final Pattern SESSION_FORM = Pattern.compile("(\\d{1,18})\\.\\p{XDigit}+");

  private final List<Token> tokens;
  private final Clock clock;

  /** With no tokens, whoever can call may do anything. */
  public Guard(List<Token> tokens, Clock clock) {
    if (tokens.stream().map(Token::secret).distinct().count() < tokens.size()) {
      throw new IllegalArgumentException("two tokens have the same secret");
    }
    this.tokens = List.copyOf(tokens);
    this.clock = clock;
  }

  /** Runs before every request. */
  public void screen(Context request) {
    request
        .header("Tidings-Registry", "1")
        .header(
            "Content-Security-Policy",
            "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .header("Cache-Control", "no-store");
    String host = requireNonNullElse(request.header("Host"), "");
    // Another site can point its own name at 127.0.0.1, and the browser then takes the registry for
    // a part of that site.
    if (tokens.isEmpty() && !LOOPBACK.matcher(host).matches()) {
      throw new RegistryException.WrongCall(
          403,
          "a registry with no tokens answers only as localhost or 127.0.0.1; give it tokens to serve it under another name");
    }
    if (isFromAnotherSite(request, host) && !isLink(request)) {
      throw new RegistryException.WrongCall(
          403, "a page from another site may not call the registry");
    }
  }

  private static boolean isFromAnotherSite(Context request, String host) {
    String site = request.header("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    String origin = request.header("Origin");
    return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host);
  }

  private static boolean isLink(Context request) {
    return request.method().equals(HandlerType.GET)
        && "document".equals(request.header("Sec-Fetch-Dest"));
  }

  /** Gives the caller, who must have a role. */
  public Caller require(Context request, Role needed) {
    Caller caller = caller(request).orElseThrow(() -> {
      request.header("WWW-Authenticate", "Bearer");
      return new RegistryException.WrongCall(
          401,
          request.header("Authorization") == null
              ? "this registry needs a token"
              : "this registry does not know the token");
    });
    if (!caller.role().includes(needed)) {
      throw new RegistryException.WrongCall(
          403,
          "this needs the role " + needed + ", and the token of " + caller.name() + " has the role "
              + caller.role());
    }
    return caller;
  }

  /** Gives the caller, if they are known. */
  public Optional<Caller> caller(Context request) {
    if (tokens.isEmpty()) {
      return Optional.of(Caller.ANONYMOUS);
    }
    String authorization = request.header("Authorization");
    return (authorization != null
            ? withSecret(authorization.replaceFirst("(?i)^Bearer +", ""))
            : withSession(requireNonNullElse(request.cookie(COOKIE), "")))
        .map(token -> new Caller(token.name(), token.role(), true));
  }

  private Optional<Token> withSecret(String secret) {
    return tokens.stream().filter(token -> token.matches(secret)).findFirst();
  }

  private Optional<Token> withSession(String session) {
    Matcher form = SESSION_FORM.matcher(session);
    long expiry = form.matches() ? Long.parseLong(form.group(1)) : 0;
    return tokens.stream()
        .filter(token -> expiry > clock.millis()
            && MessageDigest.isEqual(
                session.getBytes(UTF_8), token.session(expiry).getBytes(UTF_8)))
        .findFirst();
  }

  /** Starts a browser's session, and says whether the secret was known. */
  public boolean signIn(Context request, String secret) {
    Optional<Token> token = withSecret(secret.strip());
    boolean secure = requireNonNullElse(request.header("Origin"), "").startsWith("https:");
    token.ifPresent(known -> request.cookie(new Cookie(
        COOKIE,
        known.session(clock.millis() + SESSION.toMillis()),
        "/",
        (int) SESSION.toSeconds(),
        secure,
        true,
        null,
        SameSite.LAX)));
    return token.isPresent();
  }

  /** Has the browser forget its session. */
  public void signOut(Context request) {
    request.removeCookie(COOKIE, "/");
  }
}
