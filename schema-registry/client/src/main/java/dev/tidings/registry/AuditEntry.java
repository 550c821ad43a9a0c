package dev.tidings.registry;

import java.time.Instant;

/**
 * One change to the registry.
 *
 * @param id its place in the log, counted from 1
 * @param at when it was made
 * @param actor the name of the token that made it; {@code anonymous} where there are no tokens
 * @param action {@code register}, {@code override}, {@code configure}, {@code deprecate},
 *     {@code undeprecate}, {@code retire}, {@code report}, {@code supersede}, {@code remove} or
 *     {@code import}
 * @param subject the contract, {@code name:version} or service that changed
 * @param details the reason or the particulars; may be empty
 */
public record AuditEntry(
    long id, Instant at, String actor, String action, String subject, String details) {}
