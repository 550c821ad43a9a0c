package dev.tidings.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The hash of a schema's content. Lock files and registries store it, so it must never change. */
final class Fingerprint {
  private Fingerprint() {}

  static String of(String own, Map<String, String> files) {
    ObjectNode all = JsonNodeFactory.instance.objectNode();
    // The schema's own path is left out, since 1.2.json and 1.2.0.json are one version.
    files.forEach((path, text) -> {
      if (!path.equals("meta-schemas.json")) {
        all.set(path.equals(own) ? "" : path, Json.parse(text.getBytes(UTF_8)));
      }
    });
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256").digest(Numbers.canonical(all).getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
