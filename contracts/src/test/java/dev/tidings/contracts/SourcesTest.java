package dev.tidings.contracts;

import static dev.tidings.contracts.Schemas.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
  private static final ContractId ORDER = ContractId.parse("order:1.0");
  private static final String REFERRING = "{\"$ref\": \"../common/a b.json\"}";
  private static final String SHARED = "{\"$id\": \"urn:shared\", \"type\": \"string\"}";

  @TempDir
  Path temp;

  @Test
  void foldersAndJarsOnTheClassPathMakeOneSet() throws IOException {
    write("my classes/contracts/order/1.0.json", REFERRING);
    write("my classes/contracts/broken/1.0.json", "{");
    Path jar = jar(
        "lib.jar",
        true,
        Map.of(
            "contracts/common/a b.json",
            SHARED,
            "contracts/order/1.1.json",
            "{\"$ref\": \"urn:shared\"}",
            "contracts/order/1.0.json",
            REFERRING + "\r\n"));
    try (URLClassLoader loader = loader(temp.resolve("my classes"), jar)) {
      Contracts contracts = Contracts.onClassPath(loader);
      assertThat(contracts.names()).containsExactly("broken", "order");
      assertThat(contracts.versions("order"))
          .hasSize(2)
          .allSatisfy(version -> assertThat(
                  contracts.get(new ContractId("order", version)).validateAsReader(json("1")))
              .hasSize(1));
      assertThat(contracts.problems())
          .singleElement()
          .asString()
          .startsWith("contracts/broken/1.0.json: ");
    }
  }

  @Test
  void aJarThatCannotBeListedStillAnswersDirectly() throws IOException {
    try (URLClassLoader loader = loader(jar(
        "bare.jar",
        false,
        Map.of("contracts/order/1.0.json", REFERRING, "contracts/common/a b.json", SHARED)))) {
      assertThat(Contracts.onClassPath(loader).get(ORDER).files()).hasSize(2);
    }
  }

  @Test
  void copiesThatDifferAreRefused() throws IOException {
    try (URLClassLoader loader = loader(
        jar("a.jar", true, Map.of("contracts/order/1.0.json", "{}")),
        jar("b.jar", true, Map.of("contracts/order/1.0.json", SHARED)))) {
      assertThatThrownBy(() -> Contracts.onClassPath(loader).get(ORDER))
          .hasMessageContainingAll("copies that differ", "a.jar", "b.jar");
    }
  }

  @Test
  void aFileThatIsNotUtf8SaysSo() throws IOException {
    Files.writeString(write("order/1.0.json", ""), "{}", StandardCharsets.UTF_16);
    assertThat(Contracts.inFolder(temp).problems())
        .singleElement()
        .asString()
        .contains("1.0.json: not UTF-8", "save the file as UTF-8");
    assertThatThrownBy(() -> Contracts.inFolder(temp.resolve("none")))
        .hasMessageEndingWith("no such folder");
  }

  @Test
  void aFileOutsideTheFolderIsNeverRead() throws IOException {
    Path outside = write("outside.json", "{}");
    write("contracts/order/1.0.json", "{\"$ref\": \"../../outside.json\"}");
    write("contracts/order/1.1.json", "{\"$ref\": \"" + outside.toUri() + "\"}");
    write("contracts/order/1.2.json", "{\"$ref\": \"" + outside.toUri().getRawPath() + "\"}");
    assertThat(Contracts.inFolder(temp.resolve("contracts")).problems())
        .hasSize(3)
        .allMatch(problem -> problem.contains("cannot resolve"));
  }

  @Test
  void oneFileOfAnyNameLoadsWithTheFilesAroundIt() throws IOException {
    write("common/a b.json", SHARED);
    assertThat(Contracts.load(write("order/1.0.json", "{\"$ref\": \"urn:shared\"}"))
            .id())
        .isEqualTo(ORDER);
    ContractSchema loose = Contracts.load(write("order/new order.txt", REFERRING));
    assertThat(loose.id()).hasToString("new_order:0.0");
    assertThat(loose.validateAsReader(json("1"))).hasSize(1);
    assertThatThrownBy(() -> Contracts.load(temp.resolve("none.json")))
        .hasMessageEndingWith("none.json: no such file");
  }

  private Path write(String path, String text) throws IOException {
    Files.createDirectories(temp.resolve(path).getParent());
    return Files.writeString(temp.resolve(path), text);
  }

  /** A jar with no entries for its folders. */
  private Path jar(String name, boolean withManifest, Map<String, String> files)
      throws IOException {
    Path jar = temp.resolve(name);
    try (OutputStream out = Files.newOutputStream(jar);
        JarOutputStream entries =
            withManifest ? new JarOutputStream(out, new Manifest()) : new JarOutputStream(out)) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        entries.putNextEntry(new JarEntry(file.getKey()));
        entries.write(file.getValue().getBytes(UTF_8));
      }
    }
    return jar;
  }

  private static URLClassLoader loader(Path... roots) throws IOException {
    URL[] urls = new URL[roots.length];
    for (int i = 0; i < roots.length; i++) {
      urls[i] = roots[i].toUri().toURL();
    }
    return new URLClassLoader(urls, null);
  }
}
