package dev.tidings.registry;

import java.util.List;

/**
 * Whether a service can be deployed.
 *
 * @param service its name
 * @param deployable whether no problem blocks
 * @param problems those that block, then the warnings
 */
public record DeployCheck(String service, boolean deployable, List<Problem> problems) {}
