package dev.tidings.conformance.jdbc;

import dev.tidings.Publish;
import dev.tidings.PublishOptions;
import dev.tidings.Publisher;
import dev.tidings.Receipt;
import java.util.List;

/** Publishes through the outbox. */
@Publisher(outbox = true)
interface Steps {
  Receipt take(Step step);

  Receipt take(Step step, PublishOptions options);

  void takeAll(List<Step> steps);

  @Publish(topic = "jdbc.note")
  Receipt note(String text, PublishOptions options);

  @Publish(topic = "jdbcelsewhere")
  void elsewhere(List<Step> steps);
}
