package dev.tidings.registry.server;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. It leaves pictures in {@code target/screenshots}. */
final class Browser implements AutoCloseable {
  final ChromeDriver driver;

  Browser() {
    ChromeOptions options = new ChromeOptions()
        .setBinary(Tools.find("CHROMIUM", "chromium").toFile())
        .addArguments(
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--hide-scrollbars",
            "--lang=en-US",
            "--window-size=1360,900");
    if (Tools.ROOT) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    driver = new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Tools.find("CHROMEDRIVER", "chromedriver").toFile())
            .build(),
        options);
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** The text of each match, with single spaces. */
  List<String> texts(String selector) {
    List<?> texts = (List<?>) driver.executeScript(
        "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText ?? each.textContent)",
        selector);
    return texts.stream()
        .map(text -> text.toString().replaceAll("\\s+", " ").strip())
        .toList();
  }

  String text(String selector) {
    return String.join("\n", texts(selector));
  }

  /** Clicks, and waits for the page that this leads to. */
  void follow(String selector) {
    driver.executeScript("window.left = true");
    find(selector).click();
    await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(30))
        .ignoreException(WebDriverException.class)
        .until(() -> (Boolean)
            driver.executeScript("return !window.left && document.readyState === 'complete'"));
  }

  /**
   * What the pages have logged since the last call: script errors, blocked content and failed
   * requests.
   */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  void picture(String name) throws IOException {
    long height = (Long) driver.executeScript("return Math.min(2000, document.body.scrollHeight)");
    Object png = driver
        .executeCdpCommand(
            "Page.captureScreenshot",
            Map.of(
                "captureBeyondViewport",
                true,
                "clip",
                Map.of(
                    "x",
                    0,
                    "y",
                    0,
                    "width",
                    driver.executeScript("return innerWidth"),
                    "height",
                    Math.max(height, 500),
                    "scale",
                    1)))
        .get("data");
    Files.write(
        Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
        Base64.getDecoder().decode(png.toString()));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
