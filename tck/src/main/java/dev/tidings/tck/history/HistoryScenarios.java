package dev.tidings.tck.history;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.HistorySupport;
import dev.tidings.tck.support.Adapters;
import dev.tidings.tck.support.Stage;
import org.junit.jupiter.api.BeforeEach;

/** Skips its subclasses' scenarios for an adapter that keeps no history. */
abstract class HistoryScenarios {
  @BeforeEach
  void needsHistory(Stage stage) throws BrokerException {
    try (Connection connection = Adapters.connect(stage, stage.url(), lost -> {})) {
      assumeTrue(connection instanceof HistorySupport, "The adapter keeps no history");
    }
  }
}
