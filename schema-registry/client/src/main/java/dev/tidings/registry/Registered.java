package dev.tidings.registry;

import dev.tidings.contracts.ContractId;
import java.util.List;

/**
 * What a registration did, or would do.
 *
 * @param added the new versions, by name and then oldest first
 * @param unchanged the versions that were registered already, with the same content
 * @param reconfigured the contracts whose settings changed
 * @param warnings what was overridden, and keywords of new versions that seem to be mistakes
 */
public record Registered(
    List<ContractId> added,
    List<ContractId> unchanged,
    List<String> reconfigured,
    List<Problem> warnings) {}
