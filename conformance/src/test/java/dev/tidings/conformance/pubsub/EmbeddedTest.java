package dev.tidings.conformance.pubsub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Tidings;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedTest {
  private static Tidings connect(String url) {
    return Tidings.builder().url(url).closeOnExit(false).connect();
  }

  @Test
  void theBusesOfAProcessShareOneBrokerThatOutlivesTheFirst() {
    Inbox<Order> inbox = new Inbox<>();
    Tidings first = connect("embedded:");
    try (Tidings second = connect("embedded:")) {
      try (first) {
        second.topic("embedded-orders", Order.class).subscribe("g", inbox::add);
        first.topic("embedded-orders", Order.class).publish(Order.of("1"));
      }
      second.topic("embedded-orders", Order.class).publish(Order.of("2"));

      assertThat(inbox.await(2)).containsExactly(Order.of("1"), Order.of("2"));
    }
  }

  @Test
  void aFolderKeepsTheBacklogBetweenRuns(@TempDir Path temporary) {
    String url = "embedded:" + temporary.resolve("my data");
    try (Tidings bus = connect(url)) {
      bus.group("g", "news").create("news");
      bus.topic("news", String.class).publish("kept");
    }

    try (Tidings bus = connect(url)) {
      Inbox<String> inbox = new Inbox<>();
      bus.topic("news", String.class).subscribe("g", inbox::add);
      assertThat(inbox.await(1)).containsExactly("kept");
    }
  }

  @Test
  void aFileOrAHostInPlaceOfAFolderIsRefused(@TempDir Path temporary) throws IOException {
    Path file = Files.createFile(temporary.resolve("file"));

    assertThatThrownBy(() -> connect("embedded:" + file))
        .hasMessageContaining(file + " is not a folder");
    assertThatThrownBy(() -> connect("embedded://data"))
        .hasMessageContaining("write embedded: or embedded:DIR");
  }

  @Test
  void aFolderMayHaveAnyName(@TempDir Path temporary) {
    Path folder = temporary.resolve("workspace@2");

    connect("embedded:" + folder).close();

    assertThat(folder).isNotEmptyDirectory();
  }
}
