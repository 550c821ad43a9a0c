package dev.tidings.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that need no broker. */
class FilesTest {
  private static final String V1 = """
      {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}""";
  private static final String OPTIONAL_NOTE =
      V1.replace("}}}", "}, \"note\": {\"type\": \"string\"}}}");
  private static final String TEXT_N = V1.replace("integer", "string");

  @TempDir
  Path folder;

  private Path schema;

  @BeforeEach
  void writeSchema() throws IOException {
    schema = Run.write(folder, "cli.thing/1.0.json", V1);
  }

  @Test
  void validateNamesTheLineOfEachInvalidDocument() {
    String input = "{\"n\": 1}\n\n{\n  \"n\": \"}\\\"\"\n} {\"n\": 2}{}\n";

    assertThat(Run.of("validate", schema).input(input).exits(1).out())
        .contains("line 3: $.n", "line 5: $.n", "4 documents, 2 invalid");
    Run json = Run.of("validate --json", schema).input(input).exits(1);
    assertThat(json.each("/line")).containsExactly("1", "3", "5", "5");
    assertThat(json.each("/violations/0/rule")).containsExactly("", "type", "", "required");
  }

  @Test
  void filesReadTheSameHoweverTheyWereSaved() {
    for (String ending : List.of("\n", "\r\n", "\r")) {
      String input = "\uFEFF{\"n\": 1}\n \t\n\uFEFF{\"n\": 2}\n\n".replace("\n", ending);
      assertThat(Run.of("validate --json", schema).input(input).exits(0).each("/line"))
          .containsExactly("1", "3");
    }
  }

  @Test
  void aReaderAcceptsWhatAWriterMayNotSend() {
    String input = "{\"n\": 1, \"extra\": true}";

    Run.of("validate cli.thing:1.0 --contracts", folder).input(input).exits(0);
    assertThat(Run.of("validate --writer", schema).input(input).exits(1).out()).contains("extra");
  }

  @Test
  void unreadableInputIsNamedAndTheOtherFilesAreStillChecked() throws IOException {
    Path broken = Run.write(folder, "broken.jsonl", "{\"n\": 1}\n{\n \"n\": 1,\n \"n\": 2}");
    Path latin =
        Files.write(folder.resolve("latin.json"), new byte[] {'\n', '"', (byte) 0xE9, '"'});
    Path empty = Run.write(folder, "empty.json", "\n");
    Path good = Run.write(folder, "good.json", "{\"n\": 1}");

    Run run = Run.of("validate", schema, broken, latin, empty, folder.resolve("gone"), folder, good)
        .exits(2);

    assertThat(run.err())
        .contains(
            "broken.jsonl, line 2: not JSON: duplicate key at line 4",
            "not UTF-8 at line 2, column 2",
            "empty.json: empty",
            "gone: no such file",
            "a folder, not a file");
    assertThat(run.out()).contains("good.json: 1 document, valid");
  }

  @Test
  void aDocumentThatNeverEndsIsRefused() {
    InputStream endless = new InputStream() {
      @Override
      public int read() {
        return '[';
      }

      @Override
      public int read(byte[] into, int from, int length) {
        Arrays.fill(into, from, from + length, (byte) '[');
        return length;
      }
    };

    assertThat(Run.of("validate", schema).input(endless).exits(2).err())
        .contains("line 1", "limit");
  }

  @Test
  void checkComparesEveryPairOfAMajor() throws IOException {
    Run.write(folder, "cli.thing/1.1.json", OPTIONAL_NOTE);
    Run.write(folder, "cli.thing/2.0.json", TEXT_N);
    assertThat(Run.of("check", folder).exits(0).out())
        .contains("3 versions, 1 pair compared, 0 failed");

    Run.write(folder, "cli.thing/1.2.json", TEXT_N);
    Run run = Run.of("check --json", folder).exits(1);

    assertThat(run.each("/new")).containsExactly("1.1", "1.2", "1.2");
    assertThat(run.each("/backward/verdict"))
        .containsExactly("compatible", "incompatible", "incompatible");
    assertThat(run.each("/forward/witness").get(1)).contains("\"n\"");
  }

  @Test
  void twoSchemasAreCheckedInTheirContractsMode() throws IOException {
    Path wider = Run.write(folder, "cli.thing/1.1.json", V1.replace("integer", "number"));
    assertThat(Run.of("check", schema, wider).exits(1).out()).contains("$.n", "witness");
    Run.of("check --mode backward", schema, wider).exits(0);

    Run.write(folder, "cli.thing/contract.properties", "compatibility=backward");

    Run.of("check", schema, wider).exits(0);
    Run.of("check cli.thing:1.0 cli.thing:1.1 --contracts", folder).exits(0);
  }

  @Test
  void aFolderThatCannotBeCheckedDoesNotPass() throws IOException {
    Run.of("check", Files.createDirectory(folder.resolve("nothing"))).exits(2);
    Run.of("check", schema).exits(2);
    Run.write(folder, "cli.thing/1.1.json", "{\"type\": ");

    assertThat(Run.of("check", folder).exits(2).err()).contains("1.1.json");
  }
}
