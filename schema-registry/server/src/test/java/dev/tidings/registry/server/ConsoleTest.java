package dev.tidings.registry.server;

import static dev.tidings.registry.server.OnEachDatabase.files;
import static dev.tidings.registry.server.OnEachDatabase.id;
import static dev.tidings.registry.server.Service.service;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryJson;
import dev.tidings.registry.Role;
import dev.tidings.registry.State;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.interactions.Actions;

class ConsoleTest {
  private static final String WRITER = "a-secret-for-writing";
  private static final String READER = "a-secret-for-reading";

  private static Browser browser;
  private static RegistryServer shop;

  @TempDir
  Path folder;

  @BeforeAll
  static void start(@TempDir Path data) {
    TestClock clock = new TestClock();
    shop = RegistryServer.builder()
        .port(0)
        .data(data)
        .clock(clock)
        .token("ci", Role.WRITE, WRITER)
        .token("team", Role.READ, READER)
        .start();
    Shop.fill(RegistryClient.at(shop.url()).withToken(WRITER), clock);
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    shop.close();
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void noScriptFailedAndNothingWasBlocked() {
    assertThat(browser.complaints())
        .filteredOn(complaint ->
            !complaint.matches(".*status of 4\\d\\d.*") || complaint.contains("/assets/"))
        .isEmpty();
  }

  private static void visit(String path) {
    browser.driver.get(shop.url() + path);
    if (browser.text("h1").equals("Sign in")) {
      signIn(WRITER);
    }
  }

  private static void signIn(String token) {
    browser.find("[name=token]").sendKeys(token);
    browser.follow("main button");
  }

  private RegistryServer openRegistry() {
    return RegistryServer.builder().port(0).data(folder).start();
  }

  @Test
  void theCatalogueIsSearchedAsOneTypes() throws IOException {
    visit("/");
    assertThat(browser.texts(".figures dd")).containsExactly("25", "51", "40", "5");
    browser.picture("catalogue");

    browser.find("[name=q]").sendKeys("PARCEL deliv");
    await()
        .untilAsserted(
            () -> assertThat(browser.texts(".name")).containsExactly("parcel.delivered"));
    visit("/?q=coupon");
    assertThat(browser.texts(".name")).as("by a field").containsExactly("order.placed");
    visit("/?q=price-watch");
    assertThat(browser.texts(".name")).as("by a service").containsExactly("price.changed");
    visit("/?q=%25");
    assertThat(browser.text(".empty h2")).isEqualTo("No contract matches");
    visit("/");
    browser.follow("label:has([value=deprecated])");
    assertThat(browser.texts(".name"))
        .containsExactly("order.placed", "payment.failed", "price.changed");
  }

  @Test
  void aContractShowsItsFieldsVersionsUsersAndDifferences() throws IOException {
    visit("/contracts/order.placed");
    assertThat(browser.text("h1")).isEqualTo("order.placed 1.2 active");
    assertThat(browser.texts("#fields tbody tr"))
        .contains(
            "channel required string Where the order was placed. \"web\" \"app\" \"store\"",
            "lines required array of object What was ordered. items ≥ 1",
            "quantity required integer ≥ 1 ≤ 9999",
            "email email or null Absent for a guest.",
            "country required string matches ^[A-Z]{2}$");
    assertThat(browser.texts("#versions a"))
        .containsExactly(
            "1.2 active 0 services", "1.1 active 3 services", "1.0 deprecated 2 services");
    assertThat(browser.texts("#users tbody tr"))
        .contains(
            "fraud-check prod subscribes 1.1 order.placed → fraud-check where total > 500 running",
            "loyalty prod subscribes 1.0 order.placed → loyalty last seen 3 days ago");

    browser.follow(".heading .button");
    assertThat(browser.texts(".verdict .badge")).containsExactly("compatible", "incompatible");
    Contracts contracts = RegistryClient.at(shop.url())
        .withToken(READER)
        .fetch(id("order.placed:1.1"))
        .contracts();
    assertThat(contracts
            .get(id("order.placed:1.1"))
            .validateAsReader(Json.parse(browser.text("#forward .witness"))))
        .isNotEmpty();
    assertThat(browser.texts("#changes td:first-child"))
        .containsExactly("channel", "lines.quantity");
    assertThat(browser.text(".diff .plus")).contains("\"store\"");
    browser.picture("diff");
    browser.driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    assertThat(browser.find("body").getCssValue("background-color"))
        .isEqualTo("rgba(12, 19, 22, 1)");
    browser.picture("diff-dark");
    browser.driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));

    visit("/contracts/order.placed/versions/1.0");
    assertThat(browser.text(".notice"))
        .contains(
            "This version is deprecated.",
            "Successor: order.placed:1.2",
            "Sunset: 2030-06-30",
            "2 services still on it");
    browser.picture("contract");
    browser.follow("[action$='/retire'] button");
    assertThat(browser.text(".problems li")).contains("billing (prod)", "loyalty (prod)");
    browser.picture("refused");
  }

  @Test
  void servicesAndTheAuditLogAreListed() throws IOException {
    visit("/services");
    assertThat(browser.texts("tbody tr"))
        .hasSize(40)
        .contains("billing prod 1 instance 1 topic 4 patterns order.placed:1.0");
    browser.picture("services");
    browser.follow("[href='/service?name=billing']");
    assertThat(browser.text(".problems li"))
        .contains("billing reads order.placed:1.0, which is deprecated");
    browser.picture("service");

    visit("/audit");
    assertThat(browser.texts("tbody tr").get(0)).contains("ci deprecate price.changed:1.0");
    browser.picture("audit");
    browser.follow("[rel=next]");
    assertThat(browser.texts("tbody tr"))
        .isNotEmpty()
        .noneMatch(row -> row.contains("deprecate price"));
  }

  @Test
  void theMapOfFortyServicesIsReadable() throws IOException {
    visit("/map");
    assertThat(Set.copyOf(browser.texts(".box:not(.topic) text:not(.note)")))
        .hasSize(40)
        .noneMatch(label -> label.contains("…"));
    assertThat(browser.texts(".line.deprecated title"))
        .hasSize(4)
        .contains("order.placed → billing 1.0");
    assertThat(browser.texts(".line.retired title")).containsExactly("parcel.packed → customs 1.0");
    assertThat(browser.texts(".unfed title")).containsExactly("basket.#");
    assertThat(browser.driver.executeScript("""
        const labels = [...document.querySelectorAll('.box text')].filter(each => each.textContent).map(each => each.getBoundingClientRect());
        const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return labels.filter(a => a.height < 11 || labels.some(b => overlap(a, b))).length"""))
        .as("labels that are tiny or overlap")
        .isEqualTo(0L);
    browser.picture("map");

    new Actions(browser.driver)
        .moveToElement(browser.find(".topic[href='/contracts/stock.low']"))
        .perform();
    assertThat(browser.texts(".box.lit text:first-of-type"))
        .containsExactlyInAnyOrder("warehouse", "stock.low", "purchasing", "storefront");
    visit("/map?service=fraud-check");
    assertThat(browser.texts(".topic text:first-of-type"))
        .containsExactlyInAnyOrder("order.placed", "fraud.flagged");
    browser.picture("map-of-one-service");
  }

  @Test
  void signingInLeadsOnAndARoleLimitsWhatIsOffered() throws IOException {
    visit("/");
    browser.follow("[action='/sign-out'] button");
    browser.driver.get(shop.url() + "/contracts/order.placed/versions/1.1");
    signIn("not-a-token-that-is-known");
    assertThat(browser.text("[role=alert]")).contains("does not know");
    browser.picture("sign-in");

    signIn(READER);
    assertThat(browser.text("h1")).isEqualTo("order.placed 1.1 active");
    assertThat(browser.texts("#lifecycle")).isEmpty();
    assertThat(browser.driver.executeScript("return document.cookie")).isEqualTo("");
    assertThat(browser.driver.executeScript(
            "return fetch(location + '/retire', {method: 'POST'}).then(answer => answer.status)"))
        .isEqualTo(403L);
    browser.follow("[action='/sign-out'] button");
    assertThat(browser.text("h1")).isEqualTo("Sign in");
  }

  @Test
  void aVersionIsDeprecatedAndRetiredAndUsersTextStaysText() throws IOException {
    String markup = "</textarea></title><img src=x onerror=alert(1)>\"'&amp;";
    String quoted = RegistryJson.write(markup);
    try (RegistryServer server = openRegistry()) {
      for (String page : List.of("/services", "/map", "/audit", "/")) {
        browser.driver.get(server.url() + page);
        assertThat(browser.texts(".empty")).hasSize(1);
      }
      browser.picture("empty");
      RegistryClient registry = RegistryClient.at(server.url());
      String schema =
          "{\"description\": X, \"properties\": {X: {\"enum\": [X], \"description\": X}, \"child\": {\"$ref\": \"#\"}}}"
              .replace("X", quoted);
      registry.register(files(
              "odd/1.0.json",
              schema,
              "odd/1.1.json",
              schema.replace("\"enum\": [", "\"enum\": [1, "))
          .overriding(markup));
      registry.report(
          service("a/../b")
              .publishes("odd." + markup, "odd:1.0")
              .reads("odd.#", "odd:1.0", "g", markup)
              .manifest(),
          "prod");

      browser.driver.get(server.url() + "/contracts/odd/versions/1.0");
      assertThat(browser.text("#fields")).contains("nests as above");
      browser.find("#lifecycle summary").click();
      browser.find("[name=reason]").sendKeys(markup);
      browser.find("[name=successor]").sendKeys("odd:1.1");
      browser.find("[name=sunset]").sendKeys("12312030");
      browser.picture("deprecate");
      browser.follow("#lifecycle .primary");
      assertThat(registry.version(id("odd:1.0")).deprecation())
          .isEqualTo(new Deprecation(markup, id("odd:1.1"), LocalDate.of(2030, 12, 31)));

      for (String page : List.of(
          "/",
          "/contracts/odd/versions/1.0",
          "/contracts/odd/diff?from=1.1&to=1.0",
          "/map",
          "/audit",
          "/service?name=" + URLEncoder.encode(markup, UTF_8),
          "/service?name=a/../b")) {
        browser.driver.get(server.url() + page);
        assertThat(browser.texts("main img")).as(page).isEmpty();
        assertThat(
                browser.driver.executeScript("return document.querySelector('main').textContent"))
            .as(page)
            .asString()
            .contains(markup);
      }

      browser.find("main .danger").click();
      browser.driver.switchTo().alert().accept();
      await().atMost(Duration.ofSeconds(30)).until(() -> registry.services(null).isEmpty());
      browser.driver.get(server.url() + "/contracts/odd/versions/1.0");
      browser.follow("[action$='/retire'] button");
      assertThat(browser.text("h1")).isEqualTo("odd 1.0 retired");
      browser.follow("[action$='/undeprecate'] button");
      assertThat(browser.text("h1")).isEqualTo("odd 1.0 active");
    }
  }

  @Test
  void aPageFromAnotherSiteCannotDriveTheRegistry() throws IOException {
    HttpServer site =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    try (RegistryServer server = openRegistry()) {
      RegistryClient registry = RegistryClient.at(server.url());
      registry.register(files("order/1.0.json", "{}"));
      byte[] page =
          "<link rel=icon href=data:,><a href='URL'>a link</a><form method=post action='URL/versions/1.0/deprecate'><input name=reason value=no><button>go</button></form>"
              .replace("URL", server.url() + "/contracts/order")
              .getBytes(UTF_8);
      site.createContext("/", exchange -> {
        exchange.getResponseHeaders().add("Content-Type", "text/html");
        exchange.sendResponseHeaders(200, page.length);
        exchange.getResponseBody().write(page);
        exchange.close();
      });
      site.start();

      browser.driver.get("http://127.0.0.1:" + site.getAddress().getPort());
      browser.follow("button");
      assertThat(browser.text("h1")).isEqualTo("Not allowed");
      assertThat(registry.version(id("order:1.0")).state()).isEqualTo(State.ACTIVE);
      browser.driver.get("http://127.0.0.1:" + site.getAddress().getPort());
      browser.follow("a");
      assertThat(browser.text("h1")).isEqualTo("order 1.0 active");
    } finally {
      site.stop(0);
    }
  }
}
