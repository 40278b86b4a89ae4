package dev.tacit.protocol.admin;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a caller did.
 *
 * @param target the tables, token or tenant concerned
 * @param template for a query, what the service saw of it
 */
public record AuditEntry(
    long id, Instant at, String subject, String action, String target, @Nullable String template) {
  /** Entries in the order of their ids. */
  public record Page(List<AuditEntry> entries) {}
}
