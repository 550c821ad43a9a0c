package dev.tidings.contracts;

import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.JsonPointer;

/**
 * A schema with a base URI of its own, which is a whole file or a subschema with an {@code $id},
 * and its anchors.
 */
final class Resource {
  private final URI base;
  private final Draft draft;
  private final JsonPointer root;
  private final Map<String, SchemaNode> anchors = new ConcurrentHashMap<>();
  private final Map<String, SchemaNode> dynamicAnchors = new ConcurrentHashMap<>();

  Resource(URI base, Draft draft, JsonPointer root) {
    this.base = base;
    this.draft = draft;
    this.root = root;
  }

  URI base() {
    return base;
  }

  Draft draft() {
    return draft;
  }

  JsonPointer root() {
    return root;
  }

  Map<String, SchemaNode> anchors() {
    return anchors;
  }

  /** By name; a {@code $recursiveAnchor} has the empty name. */
  Map<String, SchemaNode> dynamicAnchors() {
    return dynamicAnchors;
  }

  /** The URI that a reference or an id stands for here, less its fragment. */
  URI resolve(String reference) {
    int hash = reference.indexOf('#');
    String address = hash < 0 ? reference : reference.substring(0, hash);
    return address.isEmpty() ? base : base.resolve(address.replace(" ", "%20")).normalize();
  }
}
