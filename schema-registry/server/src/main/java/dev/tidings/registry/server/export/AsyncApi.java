package dev.tidings.registry.server.export;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Json;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.State;
import dev.tidings.registry.server.schemas.Schemas;
import dev.tidings.registry.server.services.Manifests;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes an AsyncAPI 3 document: a channel for each topic pattern, and an operation for each
 * publication and handler.
 */
public final class AsyncApi {
  private final ObjectNode root = Json.mapper().createObjectNode();
  private final Map<String, ContractInfo> contracts = new HashMap<>();
  private final Schemas schemas;
  private final Map<String, String> channelKeys = new HashMap<>();
  private final Set<List<Object>> described = new HashSet<>();

  /** Makes one for a single document. */
  public AsyncApi(List<ContractInfo> contracts, Schemas schemas) {
    contracts.forEach(contract -> this.contracts.put(contract.name(), contract));
    this.schemas = schemas;
  }

  /**
   * Describes deployments.
   *
   * @param service the one service that they belong to; null for the whole system, which also lists
   *     the contracts that nobody uses
   * @param revision the id of the newest audit entry
   */
  public ObjectNode describe(
      @Nullable String service, List<Deployment> deployments, long revision) {
    root.put("asyncapi", "3.0.0");
    root.putObject("info")
        .put("title", service == null ? "All services" : service)
        .put("version", Long.toString(revision))
        .put(
            "description",
            "Exported from the Tidings schema registry. Messages are CloudEvents in binary mode.");
    root.put("defaultContentType", "application/json");
    root.putObject("channels");
    root.putObject("operations");
    for (Deployment deployment : deployments) {
      String name = deployment.service();
      deployment.manifest().publishes().stream()
          .filter(sent -> described.add(List.of(name, sent)))
          .forEach(sent -> operation(name, "send", sent.topic(), Manifests.id(sent)));
      deployment.manifest().subscribes().stream()
          .filter(handler -> described.add(List.of(name, handler)))
          .forEach(handler -> {
            ObjectNode operation =
                operation(name, "receive", handler.topic(), Manifests.id(handler));
            operation
                .put("summary", handler.group() == null ? "Broadcast" : "Group " + handler.group())
                .put("x-tidings-handler", handler.handler());
            Optional.ofNullable(handler.group())
                .ifPresent(group -> operation
                    .put("x-tidings-group", group)
                    .put("x-tidings-ordered", handler.ordered()));
            Optional.ofNullable(handler.where())
                .ifPresent(where -> operation.put("x-tidings-where", where));
          });
    }
    if (service == null) {
      contracts.values().stream()
          .sorted(Comparator.comparing(ContractInfo::name))
          .map(ContractInfo::latest)
          .filter(version -> version.state() != State.RETIRED)
          .forEach(version -> message(Optional.of(version.id())));
    }
    return root;
  }

  private ObjectNode operation(
      String service, String action, String topic, Optional<ContractId> contract) {
    String channel = channelKeys.computeIfAbsent(topic, this::channel);
    String message = message(contract);
    root.withObjectProperty("channels")
        .withObjectProperty(channel)
        .withObjectProperty("messages")
        .putObject(message)
        .put("$ref", "#/components/messages/" + message);
    ObjectNode operations = root.withObjectProperty("operations");
    ObjectNode operation = operations
        .putObject(freeKey(operations, service + "." + action + "." + channel))
        .put("action", action);
    operation.putObject("channel").put("$ref", "#/channels/" + channel);
    operation
        .putArray("messages")
        .addObject()
        .put("$ref", "#/channels/" + channel + "/messages/" + message);
    operation.putArray("tags").addObject().put("name", service);
    return operation;
  }

  private String channel(String topic) {
    ObjectNode channels = root.withObjectProperty("channels");
    String key = freeKey(channels, topic.replace("*", "any").replace("#", "all"));
    ObjectNode channel = channels.putObject(key).put("title", topic);
    String[] words = topic.split("\\.", -1);
    for (int i = 0; i < words.length; i++) {
      if (words[i].equals("*") || words[i].equals("#")) {
        boolean one = words[i].equals("*");
        String parameter = one ? "word" + (i + 1) : "rest";
        channel
            .withObjectProperty("parameters")
            .putObject(parameter)
            .put("description", one ? "Any one word." : "Any number of words, or none.");
        words[i] = "{" + parameter + "}";
      }
    }
    // An address may not hold a query.
    channel.put("address", String.join(".", words).replace("?", "%3F"));
    return key;
  }

  private String message(Optional<ContractId> contract) {
    String key = contract.map(id -> id.name() + "_v" + id.version()).orElse("untyped");
    ObjectNode components = root.withObjectProperty("components");
    if (components.path("messages").has(key)) {
      return key;
    }
    ObjectNode message = components.withObjectProperty("messages").putObject(key);
    if (contract.isEmpty()) {
      message.put("summary", "Text or JSON, under any contract or none.");
      return key;
    }
    ContractId id = contract.get();
    message.put("name", id.name()).put("title", id.toString());
    Optional.ofNullable(contracts.get(id.name()))
        .flatMap(info -> info.find(id.version()))
        .ifPresentOrElse(
            version -> {
              message
                  .put("summary", version.description())
                  .put("x-tidings-state", version.state().toString());
              if (version.deprecation() != null) {
                message
                    .put("deprecated", true)
                    .put("description", version.deprecation().describe());
              }
              message.set(
                  "payload",
                  Draft7.add(
                      components.withObjectProperty("schemas"),
                      key,
                      schemas.load(version).root()));
            },
            () -> message.put("summary", "This version is not registered."));
    return key;
  }

  private static String freeKey(ObjectNode siblings, String wanted) {
    String plain = wanted.replaceAll("[^\\w.-]", "_");
    String key = plain;
    for (int i = 2; siblings.has(key); i++) {
      key = plain + "-" + i;
    }
    return key;
  }
}
