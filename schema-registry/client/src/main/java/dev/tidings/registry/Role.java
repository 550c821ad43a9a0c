package dev.tidings.registry;

import java.util.Locale;

/** What a token allows. Each role includes those before it. */
public enum Role {
  /** Look at everything, and ask whether a service can be deployed. */
  READ,
  /** Report a service. */
  REPORT,
  /** Register, deprecate and retire versions, remove services, and import. */
  WRITE;

  /** Whether this role may do what another may. */
  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
