package dev.tidings.maven.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.ContractId;
import dev.tidings.maven.Sandbox;
import dev.tidings.maven.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckTest {
  private static final String ORDER = """
      {"type": "object", "properties": {"id": {"type": "string"}, "count": {"type": "integer"}}, "required": ["id"]}""";
  private static final String STRICTER = ORDER.replace("[\"id\"]", "[\"id\", \"count\"]");

  private Sandbox module;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    module = new Sandbox(folder);
    module.schema("order/1.0.json", ORDER);
  }

  private Report check(boolean requireReleased, Path... libraries) throws IOException {
    Report report = new Report();
    try (Project project = module.open(libraries)) {
      SchemaCheck.run(project, report);
      Releases.check(project, module.lock(), requireReleased, report);
      ClassCheck.run(project, report);
    }
    return report;
  }

  private List<ContractId> release() throws IOException {
    try (Project project = module.open()) {
      return Releases.release(project, module.lock(), new Report());
    }
  }

  @Test
  void reportsEverythingAtOnceAndEachThingOnce() throws IOException {
    module.schema("gone/1.0.json", ORDER);
    release();
    Files.delete(module.contracts().resolve("gone/1.0.json"));
    module.schema("order/1.1.json", STRICTER);
    module.schema("broken/1.0.json", "{\"type\": ");
    module.schema("typo/1.0.json", "{\"requird\": []}");
    module.app("""
        @Contract(name = "order", version = "1.0") public record Order(String id, @Nullable Long cuont) {}
        @Contract(name = "broken", version = "1.0") public record Broken() {}
        @Contract(name = "absent", version = "1.0") public record Absent() {}
        @Publisher public interface Orders { void place(Order order); void spoil(Broken broken); }
        """);
    module.compile();

    Report report = check(false);

    assertThat(report.errors())
        .satisfiesExactly(
            error -> assertThat(error).startsWith("contracts/broken/1.0.json"),
            error -> assertThat(error).contains("order 1.0 -> 1.1: fails", "witness:"),
            error -> assertThat(error).contains("gone:1.0 is released, but its file was deleted"),
            error -> assertThat(error).contains("Orders.place(Order)", "did you mean 'count'"),
            error -> assertThat(error).contains("Absent: no contract absent:1.0"));
    assertThat(report.warnings()).anyMatch(warning -> warning.contains("requird"));
  }

  @Test
  void aNewVersionIsFreeToChangeButCannotShipUnreleased() throws IOException {
    assertThat(check(false).errors()).isEmpty();
    assertThat(check(false).warnings())
        .singleElement()
        .asString()
        .contains("order:1.0 is not released");
    assertThat(check(true).errors()).singleElement().asString().contains("tidings:release");
    assertThat(module.lock()).doesNotExist();

    assertThat(release()).containsExactly(ContractId.parse("order:1.0"));
    assertThat(check(true).errors()).isEmpty();
    assertThat(check(true).warnings()).isEmpty();
  }

  @Test
  void reformattingIsNoEditButAChangeIsAndCannotBeReleasedOver() throws IOException {
    release();
    module.schema("order/1.0.json", "\uFEFF" + ORDER.replace(", ", ",\r\n\t"));
    assertThat(check(true).errors()).isEmpty();

    module.schema("order/1.0.json", STRICTER);
    assertThat(release()).isEmpty();
    assertThat(check(true).errors())
        .singleElement()
        .asString()
        .contains("contracts/order/1.0.json was edited");
  }

  @Test
  void anEditOfASharedFileIsAnEditOfTheVersionsThatUseIt() throws IOException {
    module.schema("common/id.json", "{\"type\": \"string\"}");
    module.schema("parcel/1.0.json", "{\"$ref\": \"../common/id.json\"}");
    release();
    module.schema("common/id.json", "{\"type\": \"integer\"}");
    assertThat(check(true).errors())
        .singleElement()
        .asString()
        .contains("parcel:1.0", "common/id.json");
  }

  @Test
  void anIncompatibleVersionIsNotReleased() throws IOException {
    module.schema("order/1.1.json", STRICTER);
    assertThat(release()).isEmpty();
    assertThat(module.lock()).doesNotExist();
  }

  @Test
  void theLockSurvivesWindowsAndMerges() throws IOException {
    module.schema("order/2.0.json", STRICTER);
    release();
    List<String> lines = Files.readAllLines(module.lock());
    Files.writeString(
        module.lock(),
        "\uFEFF"
            + String.join(
                "\r\n",
                lines.get(0),
                "<<<<<<< HEAD",
                "# Billing needs this.",
                lines.get(2),
                "",
                "=======",
                lines.get(1),
                lines.get(2),
                ">>>>>>> other"));
    assertThat(check(true).errors()).isEmpty();

    release();
    assertThat(Files.readAllLines(module.lock()))
        .containsExactly(lines.get(0), lines.get(1), "# Billing needs this.", lines.get(2));
  }

  @Test
  void aDamagedLockIsAnErrorAndIsLeftAsItIs() throws IOException {
    release();
    String damaged =
        Files.readString(module.lock()) + "order:1.0 " + "0".repeat(64) + "\norder:1.1 abc\n";
    Files.writeString(module.lock(), damaged);
    module.schema("order/2.0.json", ORDER);
    assertThat(check(false).errors())
        .satisfiesExactly(
            error -> assertThat(error).contains("tidings.lock:3: order:1.0 is released twice"),
            error -> assertThat(error).contains("tidings.lock:4: expected NAME:VERSION"));
    release();
    assertThat(module.lock()).hasContent(damaged);
  }

  @Test
  void aLoneClassMustSuitOneRole() throws IOException {
    module.app("""
        @Contract(name = "order", version = "1.0") public record OnlyReads(@Nullable Long count) {}
        @Contract(name = "order", version = "1.0") public record OnlyWrites(String id, long count) {}
        @Contract(name = "order", version = "1.0") public record Neither(long count) {}
        @Contract(name = "order", version = "1.0") public record Wrong(int id) {}
        """);
    module.compile();
    assertThat(check(false).errors())
        .satisfiesExactly(
            error -> assertThat(error).startsWith("As a writer, Neither ($.id)"),
            error -> assertThat(error).startsWith("As a reader, Neither.count"),
            error -> assertThat(error).startsWith("Wrong.id"));
  }

  @Test
  void runsNoStaticInitialiserOfAServiceOrARecord() throws IOException {
    module.app("""
        static Object trip() { System.setProperty("initialised", "yes"); return ""; }
        static { trip(); }
        @Contract(name = "order", version = "1.0") public record Order(String id) { static { trip(); } }
        @Publisher public interface Orders { Object TRIP = trip(); void place(Order order); }
        @Subscriber(group = "billing") public static class Billing {
          static { trip(); }
          @Subscribe void on(Order order) {}
          @Subscribe static void also(Order order) {}
        }
        """);
    module.compile();
    assertThat(check(false).errors()).isEmpty();
    try (Project project = module.open()) {
      assertThat(project.manifest("shop").subscribes()).hasSize(2);
    }
    assertThat(System.getProperty("initialised")).isNull();
  }

  @Test
  void aClassThatCannotBeLoadedMattersOnlyIfItUsesTidings() throws IOException {
    module.app("""
        public static class Missing {}
        public static class Bystander extends Missing {}
        @Subscriber(group = "billing") public static class Billing extends Missing {}
        """);
    module.compile();
    Files.delete(module.classes().resolve("shop/App$Missing.class"));
    assertThat(check(false).errors())
        .singleElement()
        .asString()
        .contains("Billing cannot be loaded", "Missing");
  }

  @Test
  void usesTheContractsOfDependenciesWithoutAnsweringForThem(@TempDir Path other)
      throws IOException {
    Sandbox.write(other.resolve("files/contracts/theirs/1.0.json"), ORDER);
    Sandbox.write(other.resolve("files/contracts/theirs/1.1.json"), STRICTER);
    Sandbox.write(other.resolve("files/contracts/unused/1.0.json"), "{");
    Path jar = other.resolve("theirs.jar");
    Sandbox.jar(other.resolve("files"), jar);
    module.schema("order/1.0.json", "{\"$ref\": \"../theirs/1.0.json\"}");
    module.app("""
        @Contract(name = "theirs", version = "1.0") public record Theirs(int id) {}
        """);
    module.compile();
    assertThat(check(false, jar).errors()).singleElement().asString().startsWith("Theirs.id");
  }
}
