package dev.tidings.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Health;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.integration.Outbox;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest extends Contexts {
  record Reporting(List<Health.Part> health) implements Outbox {
    @Override
    public void store(List<EncodedMessage> messages) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isIdle() {
      return true;
    }
  }

  @ParameterizedTest
  @CsvSource({"UP, UP", "STALLED, UP", "PAUSED, UP", "DOWN, DOWN"})
  void onlyAPartThatIsDownTakesTheInstanceOutOfService(Health.State state, String status) {
    with()
        .withBean(
            Outbox.class, () -> new Reporting(List.of(new Health.Part("outbox", state, "why"))))
        .run(context -> {
          var health = context.getBean(TidingsHealthIndicator.class).health();

          assertThat(health.getStatus().getCode()).isEqualTo(status);
          assertThat(health.getDetails().get("connections"))
              .asString()
              .contains("outbox is " + state + ": why");
        });
  }
}
