package dev.tidings.conformance.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Tidings;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.tck.support.Inbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.JsonNode;

/** The example events of the Eiffel community, held to its own schemas. */
@EnabledIfSystemProperty(named = "testdata.dir", matches = ".+")
class EiffelTest {
  private static final Path EIFFEL = Path.of(System.getProperty("testdata.dir", ""), "eiffel");

  @OnBothBrokers
  void everyExampleArrivesValidatedAndUnchanged(Stage stage) throws IOException {
    Tidings bus = stage.closeLater(
        stage.builder().contracts(Contracts.inFolder(EIFFEL.resolve("schemas"))).connect());
    Inbox<String> arrived = new Inbox<>();
    bus.topic(stage.channel() + ".*", JsonNode.class)
        .subscribeWithDelivery(
            "g", (event, delivery) -> arrived.add(delivery.validated() + " " + event));
    List<String> sent = new ArrayList<>();

    try (Stream<Path> files = Files.walk(EIFFEL.resolve("examples"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        JsonNode event = Json.parse(Files.readAllBytes(file));
        String contract = event.at("/meta/type").stringValue() + ":"
            + event.at("/meta/version").stringValue();
        bus.topic(stage.channel() + ".{meta.type}", contract).publish(event);
        sent.add("true " + event);
      }
    }

    assertThat(arrived.await(36)).isEqualTo(sent);
  }
}
