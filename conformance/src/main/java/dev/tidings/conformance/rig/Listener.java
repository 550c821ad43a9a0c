package dev.tidings.conformance.rig;

/**
 * The ways into a broker. All but the first need {@link Options#withTls}; {@link Certificates} has
 * the stores.
 */
public enum Listener {
  /** No encryption. */
  PLAIN,
  /** TLS, with a certificate for {@code 127.0.0.1} and {@code localhost}. */
  TLS,
  /** The same, and the client must show a certificate from the same authority. */
  MUTUAL_TLS,
  /** TLS, with a certificate from the same authority that names another host. */
  WRONG_HOST_TLS
}
