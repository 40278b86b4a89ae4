package dev.tacit.protocol.admin;

import dev.tacit.protocol.table.TableInfo;
import java.time.Instant;

/**
 * Makes a public table the copy of a table or view in a PostgreSQL database.
 *
 * @param source the name under which the service's operator configured that database
 * @param relation as PostgreSQL spells it, such as {@code shop.orders}
 * @param seconds how often the copy is refreshed; 0 for only on request
 */
public record Link(String source, String relation, int seconds) {
  /** A link, and when its copy was last known to equal the source. */
  public record Status(Link link, TableInfo table, Instant checked) {}
}
