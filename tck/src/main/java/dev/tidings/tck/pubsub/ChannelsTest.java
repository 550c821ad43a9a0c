package dev.tidings.tck.pubsub;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Subscription;
import dev.tidings.Subscription.Counts;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;

/** What a channel is on the broker, and what happens when something else is there. */
class ChannelsTest {
  @Scenario
  void patternsWorkTheSameOnAFanoutExchange(Stage stage) {
    String channel = stage.channel();
    Tidings bus = stage.bus("channels." + channel + ".exchange-type=fanout");
    Topic<String> wanted = bus.topic(channel + ".wanted", String.class);
    Inbox<String> group = new Inbox<>();
    Inbox<String> broadcast = new Inbox<>();
    Inbox<String> whole = new Inbox<>();
    Subscription subscription = wanted.subscribe("g", group::add);
    wanted.listen(broadcast::add);
    bus.topic(channel + ".#", String.class).subscribe("whole", whole::add);

    bus.topic(channel + ".other", String.class).publish("other");
    wanted.publish("wanted");

    assertThat(group.through("wanted")).containsExactly("wanted");
    assertThat(broadcast.through("wanted")).containsExactly("wanted");
    assertThat(whole.through("wanted")).containsExactly("other", "wanted");
    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(1, 0, 0, 0, 0)));
  }
}
