package dev.tidings.registry.server.console;

import dev.tidings.registry.AuditEntry;
import java.util.List;

/**
 * A part of the audit log.
 *
 * @param subject what it is narrowed to, or empty
 */
public record AuditPage(String subject, List<AuditEntry> entries) {}
