package dev.tidings.conformance.rig;

import java.util.Locale;

/** The accounts of a broker started {@linkplain Options#withUsers with users}. */
public enum User {
  /** May do everything. */
  ADMIN("admin-s3cret"),
  /**
   * May create, delete, send and consume, but not manage the broker. Its password needs escaping in
   * a URL.
   */
  APP("p@ss:w/rd?#&=+% 1"),
  /** May send, consume and browse, and create nothing. Its password needs escaping in a URL. */
  RESTRICTED("l0cked,(d;own)@");

  private final String password;

  User(String password) {
    this.password = password;
  }

  /** Returns the name to log in with. */
  public String login() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the password, unescaped. */
  public String password() {
    return password;
  }
}
