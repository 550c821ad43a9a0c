package dev.tidings;

import org.jspecify.annotations.Nullable;

/** The broker did not confirm a message. */
public final class PublishException extends TidingsException {
  private final String id;
  private final boolean mayHaveBeenStored;

  /** Makes one for the message with this id. */
  public PublishException(
      String id,
      String topic,
      String reason,
      boolean mayHaveBeenStored,
      @Nullable Throwable cause) {
    super(
        "Message " + id + " to " + topic
            + (mayHaveBeenStored
                ? " is unconfirmed and may have been stored: "
                : " was not stored: ")
            + reason,
        cause);
    this.id = id;
    this.mayHaveBeenStored = mayHaveBeenStored;
  }

  /** Gives the message's id. Publish again under it, so that receivers can tell a duplicate. */
  public String id() {
    return id;
  }

  /** Whether the message left this process. If not, no subscriber will ever see it. */
  public boolean mayHaveBeenStored() {
    return mayHaveBeenStored;
  }
}
