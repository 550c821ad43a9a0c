package dev.tidings.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.SetupException;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Stage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Handlers with an inbox that come and go between releases. */
class RenameTest {
  @AutoClose
  final Stage stage = new Stage(BrokerKind.ARTEMIS);

  final Database db = Database.on(stage);

  @Subscriber(group = "g", inbox = true)
  static final class Before {
    @Subscribe
    void bill(Step step) {}
  }

  @Subscriber(group = "g", inbox = true)
  static final class After {
    @Subscribe
    void charge(Step step) {}
  }

  @Subscriber(group = "g", inbox = true)
  static final class Mended {
    @Subscribe(name = "Before.bill(Step)")
    void charge(Step step) {}
  }

  @Subscriber(group = "g", inbox = true)
  static final class Named {
    @Subscribe(name = "audit")
    void audit(Step step) {}
  }

  private void deploy(Object... subscribers) {
    try (Tidings bus = db.withInbox(stage, "namespace=" + stage.channel())) {
      bus.subscribe(subscribers);
    }
  }

  @Test
  void aRenamedHandlerIsRefusedWithTheNameToSet() {
    deploy(new Before());

    for (int start = 0; start < 2; start++) {
      assertThatThrownBy(() -> deploy(new After()))
          .isInstanceOf(SetupException.class)
          .hasMessageContainingAll(
              "After.charge(Step) is new", "@Subscribe(name = \"Before.bill(Step)\")");
    }
    assertThatCode(() -> deploy(new Mended())).doesNotThrowAnyException();
  }

  @Test
  void addingNamingRemovingAndRollingBackAreAllowed() {
    deploy(new Before());

    assertThatCode(() -> {
          deploy(new Before(), new After());
          deploy(new Named());
          deploy(new Before());
        })
        .doesNotThrowAnyException();
  }
}
