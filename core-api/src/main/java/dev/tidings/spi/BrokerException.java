package dev.tidings.spi;

import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.Spelling;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Set;
import java.util.TreeSet;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A broker could not be reached, or said no. The message never holds a password. */
public final class BrokerException extends Exception {
  private enum Kind {
    UNREACHABLE,
    REFUSED,
    GAP
  }

  private final Kind kind;

  private BrokerException(String message, @Nullable Throwable cause, Kind kind) {
    super(message, cause);
    this.kind = kind;
  }

  /** Makes one for a fault that may pass by itself. */
  public static BrokerException unreachable(String message, @Nullable Throwable cause) {
    return new BrokerException(message, cause, Kind.UNREACHABLE);
  }

  /** Makes one for an answer that stays the same until someone changes something. */
  public static BrokerException refused(String message, @Nullable Throwable cause) {
    return new BrokerException(message, cause, Kind.REFUSED);
  }

  /** Returns an error as it is, if it is one of these, and otherwise as a fault that may pass. */
  public static BrokerException of(Throwable error) {
    return error instanceof BrokerException known ? known : unreachable(error.toString(), error);
  }

  /**
   * Makes one from a failure of the network or of TLS. A certificate that one side rejects is a
   * refusal.
   */
  public static BrokerException network(Throwable error) {
    Throwable root = error;
    boolean rejected = false;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      rejected |= cause instanceof CertificateException
          || (cause instanceof SSLException
              && String.valueOf(cause.getMessage()).contains("fatal alert"));
      root = cause.getMessage() != null ? cause : root;
    }
    String reason = root instanceof UnknownHostException || root.getMessage() == null
        ? root.toString()
        : requireNonNull(root.getMessage());
    return rejected ? refused("TLS failed: " + reason, error) : unreachable(reason, error);
  }

  /** Creates one for a queue that cannot be read whole, because someone else holds some of it. */
  public static BrokerException busy(String queue) {
    return refused(
        "someone else is working through " + queue + "; try again when they have finished", null);
  }

  /** Makes one for an object that is missing where Tidings may not create it. */
  public static BrokerException missing(String object, Channel channel) {
    return refused(
        "declaring is switched off for channel " + channel.name() + ", and the broker lacks "
            + object
            + ". To see what an operator must create for a group, run: tidings groups create --print",
        null);
  }

  /** Makes one for a group that has no queue. */
  public static BrokerException noQueue(String queue, Group group) {
    return refused("the queue " + queue + " of " + group + " does not exist", null);
  }

  /** Creates one for a pattern that a group is not known to have. */
  public static BrokerException noPattern(String pattern, Set<String> known) {
    Set<String> sorted = new TreeSet<>(known);
    return refused(
        "'" + pattern + "' is not among its patterns " + sorted + Spelling.hint(pattern, sorted),
        null);
  }

  /** Creates one for an object that serves a channel of the same name on another address. */
  public static BrokerException otherAddress(String object, Channel channel) {
    return refused(
        object + " belongs to another address than " + channel.address()
            + ". To let environments share a broker, give each its own tidings.namespace",
        null);
  }

  /** Creates one for a history that has lost messages which its reader had not yet reached. */
  public static BrokerException gap(String message) {
    return new BrokerException(message, null, Kind.GAP);
  }

  /** Whether the broker said no, so that trying again is pointless. */
  public boolean isRefusal() {
    return kind != Kind.UNREACHABLE;
  }

  /** Whether it is the refusal that {@link #gap} creates. */
  public boolean isGap() {
    return kind == Kind.GAP;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
