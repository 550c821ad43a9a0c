package dev.tidings.conformance.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and the pages under docs to the code, and to each other. */
class ManualTest {
  /** Their blocks need Spring Boot or the test kit, which this module lacks. */
  private static final Set<String> NOT_COMPILED = Set.of("spring-boot.md", "testing.md");

  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  // Shared, so that each jar is opened once.
  private static final StandardJavaFileManager FILES =
      JAVAC.getStandardFileManager(null, null, null);

  @AfterAll
  static void closeJars() throws IOException {
    FILES.close();
  }

  static List<Page> pagesWithJava() throws IOException {
    return Page.all().stream()
        .filter(page -> !page.blocks("java").isEmpty() && !NOT_COMPILED.contains(page.toString()))
        .toList();
  }

  /** Each block sees the whole files that its page has shown before it. */
  @ParameterizedTest
  @MethodSource("pagesWithJava")
  void javaCompiles(Page page, @TempDir Path classes) {
    page.blocks("java").forEach(block -> compile(block, classes));
  }

  @Test
  void aFragmentThatMisusesTheApiFails(@TempDir Path classes) {
    assertThatThrownBy(() -> compile("news.publish(7);", classes))
        .hasMessageContaining("incompatible types");
    assertThatThrownBy(() -> compile("@Subscribe(when = 1) void on(Order o) { ... }", classes))
        .hasMessageContaining("method when()");
  }

  @ParameterizedTest
  @MethodSource("dev.tidings.conformance.manual.Page#all")
  void linksResolve(Page page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : page.links()) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
      if (!Files.exists(target)
          || (parts.length == 2 && !Page.of(target).anchors().contains(parts[1]))) {
        broken.add(link);
      }
    }
    assertThat(broken).as("the broken links of %s", page).isEmpty();
  }

  @OnBothBrokers
  void theReadmesServiceRuns(Stage stage, @TempDir Path classes) throws Exception {
    Page readme = Page.readme();
    // An example has the channel weather on the shared brokers.
    String contract = stage.channel() + ".updated";
    compile(readme.blocks("java").get(0).replace("weather.updated", contract), classes);
    Path versions = Files.createDirectories(classes.resolve("contracts").resolve(contract));
    Files.writeString(versions.resolve("1.0.json"), readme.blocks("json").get(0));

    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        ChildProcess service = ChildJvm.of(loader.loadClass("Main"))
            .options("-XX:TieredStopAtLevel=1")
            .env("CLASSPATH", classPathWith(classes))
            .env("TIDINGS_BROKER_URL", stage.broker().url())
            .start()) {
      assertThat(service.awaitLine("Heat warning")).isEqualTo("Heat warning for Cairo");
    }
  }

  private static void compile(String block, Path classes) {
    StringWriter errors = new StringWriter();
    List<String> options =
        List.of("-proc:none", "-d", classes.toString(), "-cp", classPathWith(classes));
    boolean compiled = JAVAC
        .getTask(errors, FILES, null, options, null, List.of(Snippet.of(block)))
        .call();
    assertThat(compiled)
        .withFailMessage("%s%nin this block:%n%s", errors, block)
        .isTrue();
  }

  private static String classPathWith(Path classes) {
    return classes + File.pathSeparator + System.getProperty("java.class.path");
  }
}
