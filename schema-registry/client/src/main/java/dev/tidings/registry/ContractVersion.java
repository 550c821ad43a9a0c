package dev.tidings.registry;

import dev.tidings.contracts.ContractId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A registered version.
 *
 * @param id the contract and the version
 * @param state where it stands in its life
 * @param deprecation why it is deprecated or retired; null while it is active
 * @param fingerprint the hash of its content
 * @param description the start of its schema's description or title; may be empty
 * @param registeredAt when it was registered
 * @param registeredBy the name of the token that registered it
 * @param override the reason given for registering it although it failed the check
 */
public record ContractVersion(
    ContractId id,
    State state,
    @Nullable Deprecation deprecation,
    String fingerprint,
    String description,
    Instant registeredAt,
    String registeredBy,
    @Nullable String override) {}
