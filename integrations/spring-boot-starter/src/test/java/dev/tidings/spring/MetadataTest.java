package dev.tidings.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.Json;
import dev.tidings.tooling.SettingsView;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import tools.jackson.databind.JsonNode;

class MetadataTest {
  private static final String MAP = "java.util.Map<java.lang.String,";

  @Test
  void anIdeIsOfferedExactlyTheSettingsWithTheirDefaults() throws Exception {
    JsonNode metadata = Json.parse(Files.readAllBytes(
        Path.of("src/main/resources/META-INF/spring-configuration-metadata.json")));
    List<String> offered = new ArrayList<>();
    for (JsonNode property : metadata.get("properties")) {
      String name = property.get("name").asString();
      String type = property.get("type").asString();
      assertThat(property.get("description").asString()).endsWith(".");
      if (type.startsWith(MAP)) {
        addKeys(
            name + ".*", Class.forName(type.substring(MAP.length(), type.length() - 1)), offered);
      } else if (name.startsWith("tidings.")) {
        offered.add(name);
        assertThat(text(property.get("defaultValue"))).as(name).isEqualTo(fallback(name));
      }
    }

    assertThat(offered).containsExactlyInAnyOrderElementsOf(Spelled.KEYS);
  }

  private static void addKeys(String prefix, Class<?> type, List<String> keys) {
    if (!type.isRecord()) {
      keys.add(prefix);
      return;
    }
    for (RecordComponent part : type.getRecordComponents()) {
      addKeys(
          prefix + "." + DataObjectPropertyName.toDashedForm(part.getName()), part.getType(), keys);
    }
  }

  private static String text(JsonNode value) {
    if (value == null) {
      return "";
    }
    return value.isArray()
        ? value.valueStream().map(JsonNode::asString).collect(Collectors.joining(","))
        : value.asString();
  }

  private static String fallback(String name) {
    return name.equals("tidings.service")
        ? ""
        : SettingsView.defaultOf(name.substring("tidings.".length())).orElse("");
  }
}
