package dev.tidings.contracts.binding;

import dev.tidings.contracts.Json;
import dev.tidings.contracts.JsonType;
import dev.tidings.contracts.Shape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts back, as null, the fields that Jackson left out but that the schema requires. Most contracts
 * have no property that is both required and nullable, and then there is nothing to do for a
 * message.
 */
final class RequiredNulls {
  private final List<String> names = new ArrayList<>();
  private final Map<String, RequiredNulls> properties = new HashMap<>();
  private final Map<String, RequiredNulls> subtypes = new HashMap<>();
  private final List<RequiredNulls> members = new ArrayList<>();
  private String discriminator = "";
  private boolean hasWork;

  private RequiredNulls() {}

  static RequiredNulls plan(Forms forms, JavaType type, Shape shape) {
    Planner planner = new Planner(forms);
    RequiredNulls root = planner.plan(forms.of(type), shape, 0);
    for (boolean changed = true; changed; ) {
      changed = false;
      for (RequiredNulls plan : planner.plans.values()) {
        if (!plan.hasWork
            && (!plan.names.isEmpty() || plan.children().anyMatch(child -> child.hasWork))) {
          plan.hasWork = true;
          changed = true;
        }
      }
    }
    return root;
  }

  void addTo(JsonNode tree) {
    if (!hasWork) {
      return;
    }
    members.forEach(member -> tree.forEach(member::addTo));
    if (tree instanceof ObjectNode object) {
      properties.forEach((name, plan) -> plan.addTo(object.path(name)));
      names.forEach(name -> object.putIfAbsent(name, object.nullNode()));
      RequiredNulls subtype = subtypes.get(object.path(discriminator).stringValue(""));
      if (subtype != null) {
        subtype.addTo(object);
      }
    }
  }

  private Stream<RequiredNulls> children() {
    return Stream.of(properties.values(), subtypes.values(), members).flatMap(Collection::stream);
  }

  private static final class Planner {
    private final Forms forms;
    private final Map<List<Object>, RequiredNulls> plans = new HashMap<>();

    Planner(Forms forms) {
      this.forms = forms;
    }

    RequiredNulls plan(Form form, Shape shape, int depth) {
      if (form instanceof Form.Wrapper wrapper && depth < Json.MAX_DEPTH) {
        return plan(forms.of(wrapper.content()), shape, depth + 1);
      }
      RequiredNulls plan = new RequiredNulls();
      RequiredNulls known = plans.putIfAbsent(List.of(form, shape), plan);
      if (known != null || depth >= Json.MAX_DEPTH) {
        return known != null ? known : plan;
      }
      if (form instanceof Form.Sequence sequence) {
        plan.members.add(plan(forms.of(sequence.item()), shape.items(), depth + 1));
      } else if (form instanceof Form.Dictionary map) {
        shape
            .otherProperties()
            .ifPresent(values -> plan.members.add(plan(forms.of(map.value()), values, depth + 1)));
      } else if (form instanceof Form.Choice choice) {
        plan.discriminator = choice.discriminator();
        choice
            .subtypes()
            .forEach((name, bean) -> plan.subtypes.put(
                name, plan(bean, shape.where(choice.discriminator(), name), depth + 1)));
      } else if (form instanceof Form.Bean bean) {
        Set<String> required = shape.required();
        for (Property property : bean.properties()) {
          shape.property(property.name()).ifPresent(value -> {
            if (required.contains(property.name()) && value.allows(JsonType.NULL)) {
              plan.names.add(property.name());
            }
            plan.properties.put(property.name(), plan(forms.of(property), value, depth + 1));
          });
        }
      }
      return plan;
    }
  }
}
