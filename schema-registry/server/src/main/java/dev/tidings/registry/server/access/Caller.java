package dev.tidings.registry.server.access;

import dev.tidings.registry.Role;

/**
 * Who makes a request.
 *
 * @param name what the audit log calls them
 * @param signedIn whether they showed a token
 */
public record Caller(String name, Role role, boolean signedIn) {
  /** Anyone on this machine, where there are no tokens. */
  static final Caller ANONYMOUS = new Caller("anonymous", Role.WRITE, false);
}
