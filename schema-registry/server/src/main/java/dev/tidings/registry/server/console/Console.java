package dev.tidings.registry.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidings.contracts.ContractId;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.Role;
import dev.tidings.registry.server.api.Failure;
import dev.tidings.registry.server.api.Registry;
import dev.tidings.registry.server.api.Requests;
import dev.tidings.registry.server.map.Drawing;
import dev.tidings.registry.server.map.Graph;
import dev.tidings.registry.server.services.Lifecycle;
import dev.tidings.registry.server.store.Database;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.time.Clock;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The console's routes. */
public final class Console {
  /** How many entries a page of the audit log has. */
  public static final int AUDIT_PAGE = 50;

  private static final String VERSION = "/contracts/{name}/versions/{version}";
  private static final int LARGEST_FORM = 64 << 10;
  private static final Map<String, String> ASSETS = Map.of(
      "console.css",
      "text/css; charset=utf-8",
      "console.js",
      "text/javascript; charset=utf-8",
      "logo.svg",
      "image/svg+xml");

  private final TemplateEngine templates = TemplateEngine.createPrecompiled(
      null,
      ContentType.Html,
      Console.class.getClassLoader(),
      "dev.tidings.registry.server.templates");
  private final Cache<Graph, Drawing> drawings =
      Caffeine.newBuilder().maximumSize(50).build();
  private final Registry registry;
  private final RoutesConfig routes;
  private final Clock clock;

  /** Makes one that will add its routes to these. */
  public Console(Registry registry, RoutesConfig routes, Clock clock) {
    this.registry = registry;
    this.routes = routes;
    this.clock = clock;
  }

  /** Adds the routes. */
  public void install() {
    Thread warmUp = new Thread(Drawing::warmUp, "tidings-registry-warm-up");
    warmUp.setDaemon(true);
    warmUp.start();

    Database database = registry.database();
    page(
        "/",
        "catalogue",
        request -> database.read(tables -> CataloguePage.of(request, tables, registry.fleet())));
    page("/contracts/{name}", "contract", request -> ContractPage.of(request, registry));
    page(VERSION, "contract", request -> ContractPage.of(request, registry));
    page("/contracts/{name}/diff", "diff", request -> DiffPage.of(request, registry));
    page(
        "/services",
        "services",
        request -> database.read(tables -> ServicesPage.of(request, tables, registry.fleet())));
    page("/service", "service", request -> ServicePage.of(request, registry));
    page(
        "/map",
        "map",
        request -> MapPage.of(request, registry, graph -> drawings.get(graph, Drawing::of)));
    page("/audit", "audit", request -> {
      String subject = Requests.optional(request, "subject");
      long before = Requests.number(request, "before", Long.MAX_VALUE, Long.MAX_VALUE);
      return new AuditPage(
          requireNonNullElse(subject, ""),
          database.read(tables -> tables.audit().page(subject, before, AUDIT_PAGE)));
    });

    Lifecycle lifecycle = registry.lifecycle();
    change(
        VERSION + "/deprecate",
        (request, actor) -> Links.version(lifecycle
            .deprecate(Requests.id(request), deprecation(request), actor)
            .id()));
    change(
        VERSION + "/undeprecate",
        (request, actor) ->
            Links.version(lifecycle.undeprecate(Requests.id(request), actor).id()));
    change(
        VERSION + "/retire",
        (request, actor) ->
            Links.version(lifecycle.retire(Requests.id(request), actor).id()));
    change("/service/remove", (request, actor) -> {
      registry.fleet().remove(field(request, "name"), field(request, "environment"), actor);
      return "/services";
    });

    routes.post("/sign-in", this::signIn);
    routes.post("/sign-out", request -> {
      registry.guard().signOut(request);
      request.redirect("/", HttpStatus.SEE_OTHER);
    });
    ASSETS.forEach((name, type) -> routes.get(
        "/assets/" + name,
        request -> request
            .contentType(type)
            .header("Cache-Control", "max-age=300")
            .result(requireNonNull(Console.class.getResourceAsStream(
                "/dev/tidings/registry/server/assets/" + name)))));
  }

  /** Shows what went wrong, or asks for a token. */
  public void explain(Context request, Failure failure) {
    if (failure.status() == 401) {
      String query = request.queryString();
      render(
          request,
          "signIn",
          new SignInPage(
              request.method().equals(HandlerType.GET)
                  ? request.path() + (query == null ? "" : "?" + query)
                  : "/",
              false));
    } else {
      render(request, "failure", failure);
    }
  }

  private void page(String path, String template, Function<Context, Object> content) {
    routes.get(path, request -> {
      registry.guard().require(request, Role.READ);
      render(request, template, content.apply(request));
    });
  }

  /** The action gives the address to go on to. */
  private void change(String path, BiFunction<Context, String, String> action) {
    routes.post(
        path,
        request -> request.redirect(
            action.apply(request, registry.guard().require(request, Role.WRITE).name()),
            HttpStatus.SEE_OTHER));
  }

  private void signIn(Context request) {
    // Only a path of this site, or a link could send a user elsewhere once they have signed in.
    String next = Optional.of(field(request, "next"))
        .filter(path -> path.matches("/(\\w\\p{Graph}*|\\?\\p{Graph}*)?"))
        .orElse("/");
    if (registry.guard().signIn(request, field(request, "token"))) {
      request.redirect(next, HttpStatus.SEE_OTHER);
    } else {
      render(request.status(401), "signIn", new SignInPage(next, true));
    }
  }

  private static Deprecation deprecation(Context request) {
    String successor = field(request, "successor");
    String sunset = field(request, "sunset");
    try {
      return new Deprecation(
          field(request, "reason"),
          successor.isEmpty() ? null : ContractId.parse(successor),
          sunset.isEmpty() ? null : LocalDate.parse(sunset));
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("the sunset must be a date such as 2030-12-31", e);
    }
  }

  private static String field(Context request, String name) {
    long length = request.req().getContentLengthLong();
    if (length < 0 || length > LARGEST_FORM) {
      throw new RegistryException.WrongCall(
          413, "a form must state its length, of " + (LARGEST_FORM >> 10) + " KiB at most");
    }
    return requireNonNullElse(request.formParam(name), "").strip();
  }

  private void render(Context request, String template, Object page) {
    StringOutput html = new StringOutput();
    templates.render(
        template + ".jte",
        Map.of(
            "frame",
            new Frame(registry.guard().caller(request).orElse(null), clock.instant()),
            "page",
            page),
        html);
    request.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
  }
}
