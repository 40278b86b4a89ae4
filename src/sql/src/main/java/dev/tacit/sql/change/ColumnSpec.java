package dev.tacit.sql.change;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column as CREATE TABLE declares it.
 *
 * @param roles null if not given
 * @param min with {@code max}, the RANGE as values of the column's type; both or neither are null
 * @param defaultSql the expression after DEFAULT
 */
public record ColumnSpec(
    String name,
    DataType type,
    boolean notNull,
    @Nullable Set<Role> roles,
    @Nullable String domain,
    @Nullable Object min,
    @Nullable Object max,
    @Nullable String defaultSql,
    @Nullable Identity identity) {
  /** How a column numbers its rows; with {@code always}, it takes no other value. */
  public record Identity(boolean always, long start, long increment) {
    @Override
    public String toString() {
      return "Identity[redacted]";
    }
  }

  @Override
  public String toString() {
    return "ColumnSpec[name=%s, type=%s, notNull=%s, roles=%s, domain=%s, range=%s]"
        .formatted(name, type, notNull, roles, domain, min == null ? null : "redacted");
  }
}
