package dev.tidings.conformance.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final Path PROJECT = Path.of("..");

  @TempDir
  Path sample;

  @Test
  void noModuleUsesTheInternalsOfAnother() throws IOException {
    Modules modules = new Modules(PROJECT);

    assertThat(modules.internals()).containsValues("core-api", "contracts");
    assertThat(modules.usersOfInternals()).isEmpty();
  }

  @Test
  void noPackagesFormACycle() throws IOException {
    Modules modules = new Modules(PROJECT);

    assertThat(modules.dependencies().get("dev.tidings.jdbc")).contains("dev.tidings.integration");
    assertThat(modules.cycles()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      main/java/App.java           | import acme.internal.queue.Secret;
      test/java/AppTest.java       | import static acme.internal.queue.Secret.open;
      main/java/App.java           | int size = acme.internal.queue.Secret.SIZE;
      main/java/App.java           | Class.forName("acme.internal.queue.Secret");
      main/java/App.java           | Class.forName("acme." + "internal." + name);
      main/java/App.java           | loader.getResource("acme/internal/queue/Secret.class");
      main/resources/app.factories | hook=acme.internal.queue.Secret
      """)
  void aUseOfInternalsIsFound(String file, String text) throws IOException {
    write("core/src/main/java/Secret.java", "package acme.internal.queue;");
    write("core/src/" + file, text);
    write("app/src/" + file, text);

    assertThat(sample().usersOfInternals()).containsExactly(Path.of("app/src/" + file));
  }

  @Test
  void aCycleIsFoundInCodeAndNotInCommentsOrStrings() throws IOException {
    write("app/src/main/java/A.java", "package acme.a;\nimport acme.b.B;");
    write("app/src/main/java/B.java", "package acme.b;\nimport static acme.c.C.SIZE;");
    write(
        "app/src/main/java/C.java",
        "package acme.c;\n/** acme.a.A */ class C { String s = \"acme.a.A\"; }");
    assertThat(sample().cycles()).isEmpty();

    write(
        "app/src/main/java/C.java",
        "package acme.c;\nclass C { char c = '\"'; acme.a.A a; String s = \"\"; }");
    assertThat(sample().cycles()).containsExactly("acme.a -> acme.b -> acme.c -> acme.a");
  }

  private Modules sample() throws IOException {
    write("pom.xml", "<module>core</module><module>app</module>");
    return new Modules(sample);
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(sample.resolve(file).getParent());
    Files.writeString(sample.resolve(file), text);
  }
}
