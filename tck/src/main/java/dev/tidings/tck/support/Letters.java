package dev.tidings.tck.support;

import static dev.tidings.tck.support.BaseStage.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.PublishOptions;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Makes and reads dead letters. */
public final class Letters {
  private Letters() {}

  public static List<DeadLetter> of(DeadLetters selection) {
    List<DeadLetter> letters = new ArrayList<>();
    selection.forEach(letters::add);
    return letters;
  }

  public static List<String> texts(DeadLetters selection) {
    return of(selection).stream().map(Letters::text).toList();
  }

  public static String text(DeadLetter letter) {
    return new String(letter.body(), UTF_8);
  }

  /** Has the group "g" on the stage's channel fail on each text, which is also its id. */
  public static DeadLetters park(BaseStage stage, Exception failure, List<String> texts) {
    Tidings bus = stage.bus("retry.delays=none");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    try (Subscription subscription = topic.subscribe("g", text -> {
      throw failure;
    })) {
      failure.setStackTrace(new StackTraceElement[0]);
      texts.stream()
          .map(text -> topic.publishAsync(text, PublishOptions.id(text.strip())))
          .toList()
          .forEach(CompletableFuture::join);
      eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(texts.size()));
    }
    return bus.group("g", stage.channel()).deadLetters();
  }
}
