package dev.tidings.internal.wire;

import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.spi.Message;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the messages of one channel. */
public final class EnvelopeReader {
  private final String channel;
  private final Contracts contracts;

  /** The contract of bare JSON, if a setting gives one. */
  private final @Nullable ContractId assigned;

  /** Makes one for a channel. */
  public EnvelopeReader(String channel, Contracts contracts, Settings settings) {
    this.channel = channel;
    this.contracts = contracts;
    this.assigned = settings.find(Setting.CHANNEL_CONTRACT, channel).orElse(null);
  }

  /** Reads a message of any shape. It never fails: what is wrong shows in the envelope. */
  public Envelope read(Message stored) {
    return read(stored, true);
  }

  /** Like {@link #read(Message)}, without touching a body that may be what kills the process. */
  public Envelope readHeaders(Message stored) {
    return read(stored, false);
  }

  private Envelope read(Message stored, boolean lookInside) {
    RetryHeaders retryHeaders = RetryHeaders.of(stored);
    Message message = retryHeaders.original(stored);
    String breach = Limits.breach(message);
    Event event = Event.binary(message, channel);
    if (event.type() == null && lookInside && breach == null) {
      event = unwrap(event);
    }
    String type = event.type() == null ? null : nameOf(event.type());
    String id = event.id() != null
        ? event.id()
        : retryHeaders.id() != null ? retryHeaders.id() : stored.id();
    String topic = event.topic() != null ? event.topic() : message.routingKey();
    // The routing keys of a foreign exchange need not be topics of the channel that it is mapped
    // to.
    boolean ours = topic.startsWith(channel)
        && (topic.length() == channel.length() || topic.charAt(channel.length()) == '.');
    return new Envelope(
        message,
        retryHeaders,
        event,
        id != null ? id : UUID.randomUUID().toString(),
        type,
        ours || event.topic() != null ? topic : null,
        breach);
  }

  private Event unwrap(Event bare) {
    try {
      JsonNode document = bare.body().json();
      Event event = Event.structured(document);
      if (event != null) {
        return event;
      }
      event = Event.plain(document);
      if (event != null && (assigned == null || isKnown(requireNonNull(event.type())))) {
        return event;
      }
    } catch (Unreadable e) {
      // Text, then. A handler that needs JSON meets this error again.
    }
    return assigned == null ? bare : bare.as(assigned);
  }

  private String nameOf(String type) {
    try {
      return contracts.nameOf(type);
    } catch (ContractException ambiguous) {
      return type; // Registration refuses this for every contract that has a handler.
    }
  }

  private boolean isKnown(String type) {
    return !contracts.versions(nameOf(type)).isEmpty();
  }
}
