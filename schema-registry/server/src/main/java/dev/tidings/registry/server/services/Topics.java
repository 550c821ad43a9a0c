package dev.tidings.registry.server.services;

import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares topic patterns with each other. */
public final class Topics {
  private Topics() {}

  /** The first word. */
  public static String channel(String pattern) {
    int dot = pattern.indexOf('.');
    return dot < 0 ? pattern : pattern.substring(0, dot);
  }

  /** Whether a handler gets some of what is published. */
  public static boolean reaches(Publication sent, Interest handler) {
    return (handler.contract() == null || handler.contract().equals(sent.contract()))
        && common(sent.topic(), handler.topic()).isPresent();
  }

  /** Whether every topic of the narrow pattern matches the wide one. */
  static boolean covers(String wide, String narrow) {
    return common(wide, narrow).equals(Optional.of(narrow));
  }

  /** The pattern of the topics that match both, if any do. */
  static Optional<String> common(String first, String second) {
    if (!channel(first).equals(channel(second))) {
      return Optional.empty();
    }
    List<String> left = List.of(first.split("\\.", -1));
    List<String> right = List.of(second.split("\\.", -1));
    List<String> both = new ArrayList<>();
    for (int i = 0; i < Math.max(left.size(), right.size()); i++) {
      String a = i < left.size() ? left.get(i) : "";
      String b = i < right.size() ? right.get(i) : "";
      if (a.equals("#") || b.equals("#")) {
        List<String> rest = a.equals("#") ? right : left;
        both.addAll(rest.subList(i, rest.size()));
        break;
      }
      if (a.isEmpty() || b.isEmpty() || !(a.equals(b) || a.equals("*") || b.equals("*"))) {
        return Optional.empty();
      }
      both.add(a.equals("*") ? b : a);
    }
    return Optional.of(String.join(".", both));
  }
}
