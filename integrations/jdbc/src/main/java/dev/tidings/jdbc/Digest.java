package dev.tidings.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;

/**
 * Turns texts into a key that PostgreSQL can index, however long they are and whatever they hold.
 * The result is stored, so the recipe never changes.
 */
final class Digest {
  private Digest() {}

  /** Gives the first half of the SHA-256 of each text's length and UTF-8 bytes. */
  static UUID of(String... texts) {
    MessageDigest sha;
    try {
      sha = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
    for (String text : texts) {
      byte[] bytes = text.getBytes(UTF_8);
      sha.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
      sha.update(bytes);
    }
    ByteBuffer digest = ByteBuffer.wrap(sha.digest());
    return new UUID(digest.getLong(), digest.getLong());
  }
}
