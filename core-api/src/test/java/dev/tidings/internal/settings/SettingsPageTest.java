package dev.tidings.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| `([a-zA-Z.-]+)` \\| (?:`([^`]+)` )?\\|");

  @Test
  void thePageListsEverySettingWithItsDefault() throws IOException {
    List<String> documented = ROW.matcher(Files.readString(Path.of("../docs/settings.md")))
        .results()
        .map(row -> row.group(1).replace("NAME", "*") + " = " + row.group(2))
        .toList();

    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(Setting.all().stream()
            .map(setting -> setting.key() + " = " + setting.fallback())
            .toList());
  }
}
