package dev.tidings.maven;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.maven.project.Project;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A module in a temporary folder. */
public record Sandbox(Path root) {
  public Path contracts() {
    return root.resolve("src/main/resources/contracts");
  }

  public Path sources() {
    return root.resolve("src/main/java");
  }

  public Path classes() {
    return root.resolve("target/classes");
  }

  public Path lock() {
    return root.resolve("tidings.lock");
  }

  public Project open(Path... libraries) throws IOException {
    return new Project(contracts(), classes(), List.of(libraries));
  }

  public void schema(String path, String text) throws IOException {
    write(contracts().resolve(path), text);
  }

  /** Writes {@code shop.App}, with these members. */
  public void app(String members) throws IOException {
    write(sources().resolve("shop/App.java"), """
        package shop;
        import com.fasterxml.jackson.annotation.*;
        import dev.tidings.*;
        import java.math.*;
        import java.time.*;
        import java.util.*;
        import org.jspecify.annotations.*;
        import tools.jackson.databind.JsonNode;
        @NullMarked public class App {
        """ + members + "}");
  }

  public void compile(String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of(
        "-proc:none",
        "-encoding",
        "UTF-8",
        "-d",
        classes().toString(),
        "-cp",
        System.getProperty("java.class.path")));
    try (Stream<Path> files = Files.walk(sources())) {
      files.filter(Files::isRegularFile).forEach(file -> arguments.add(file.toString()));
    }
    tool("javac", arguments.toArray(String[]::new));
  }

  public static void jar(Path folder, Path jar) {
    tool(
        "jar", "--create", "--no-compress", "--file", jar.toString(), "-C", folder.toString(), ".");
  }

  public static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static void tool(String name, String... arguments) {
    StringWriter output = new StringWriter();
    var out = new java.io.PrintWriter(output);
    int status = java.util.spi.ToolProvider.findFirst(name).orElseThrow().run(out, out, arguments);
    assertThat(status).as(output::toString).isZero();
  }
}
