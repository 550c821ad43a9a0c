package dev.tidings.registry.server.console;

import dev.tidings.contracts.ContractId;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.Problem;
import dev.tidings.registry.State;
import dev.tidings.registry.server.api.Registry;
import dev.tidings.registry.server.api.Requests;
import dev.tidings.registry.server.services.DeployGate;
import dev.tidings.registry.server.services.Fleet;
import io.javalin.http.Context;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One service, in every environment. */
public record ServicePage(String service, List<Build> builds, Map<ContractId, State> inactive) {
  /** A deployment, and what {@code can-deploy} says of it as things stand. */
  public record Build(Deployment deployment, List<Problem> problems) {}

  static ServicePage of(Context request, Registry registry) {
    String name = Requests.required(request, "name");
    Map<Deployment, DeployGate> gates = new LinkedHashMap<>();
    Map<ContractId, State> inactive = registry.database().read(tables -> {
      List<Deployment> all = registry.fleet().deployments(tables, null);
      Fleet.only(name, null, all)
          .forEach(each -> gates.put(each, new DeployGate(each.manifest(), all, tables)));
      return tables.contracts().inactive();
    });
    return new ServicePage(
        name,
        gates.entrySet().stream()
            .map(each -> new Build(
                each.getKey(),
                each.getValue()
                    .check(registry.schemas(), each.getKey().environment())
                    .problems()))
            .toList(),
        inactive);
  }

  /** Where a version stands; active if it is unknown. */
  public State state(ContractId id) {
    return inactive.getOrDefault(id, State.ACTIVE);
  }
}
