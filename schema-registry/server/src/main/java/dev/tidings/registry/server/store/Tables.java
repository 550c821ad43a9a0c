package dev.tidings.registry.server.store;

import java.time.Instant;

/** The tables, within one transaction, and the time at which that began. */
public record Tables(
    ContractTable contracts, InstanceTable instances, AuditTable audit, Instant now) {}
