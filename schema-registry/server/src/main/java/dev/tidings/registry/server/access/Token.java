package dev.tidings.registry.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.registry.Role;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A secret, the role that it gives, and the name under which the audit log records its holder. */
public record Token(String name, Role role, String secret) {
  /** Refuses a secret that could be guessed, with an {@link IllegalArgumentException}. */
  public Token {
    if (!name.matches("[\\w.@-]{1,80}")) {
      throw new IllegalArgumentException("a token's name is 1 to 80 of A-Z, a-z, 0-9 and _.@-");
    }
    if (!secret.matches("\\p{Graph}{16,500}")) {
      throw new IllegalArgumentException(
          "a token's secret is 16 to 500 printable ASCII characters, with no spaces");
    }
  }

  /**
   * Reads lines of {@code NAME ROLE SECRET}. Blank lines and those that start with {@code #} are
   * skipped.
   *
   * @throws IllegalArgumentException naming the line, and never repeating it
   */
  public static List<Token> parse(String text) {
    List<Token> tokens = new ArrayList<>();
    List<String> lines = text.replace("\uFEFF", "")
        .replaceAll("\\h", " ")
        .lines()
        .map(String::strip)
        .toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
        continue;
      }
      String[] words = lines.get(i).split(" +", -1);
      try {
        if (words.length != 3 || !words[1].matches("(?i)read|report|write")) {
          throw new IllegalArgumentException(
              "write NAME ROLE SECRET, where ROLE is read, report or write");
        }
        tokens.add(new Token(words[0], Role.valueOf(words[1].toUpperCase(Locale.ROOT)), words[2]));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "line " + (i + 1) + " of the tokens: " + e.getMessage(), e);
      }
    }
    if (tokens.isEmpty()) {
      throw new IllegalArgumentException(
          "the list of tokens is empty; write lines of NAME ROLE SECRET");
    }
    return tokens;
  }

  boolean matches(String offered) {
    return MessageDigest.isEqual(offered.getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  /**
   * A proof of holding this token that expires. Any server with the token can check it, and
   * removing the token ends it.
   */
  String session(long expiry) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), mac.getAlgorithm()));
      return expiry + "."
          + HexFormat.of().formatHex(mac.doFinal(("session " + expiry).getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String toString() {
    return name + " (" + role + ")";
  }
}
