package dev.tacit.sql.change;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import dev.tacit.sql.syntax.Constraint;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One change to the definition of a table that exists. */
public sealed interface Alteration extends Change {
  /** ALTER TABLE SET. A null setting stays as it is. */
  record Settings(@Override String table, @Nullable Integer depth, @Nullable Integer security)
      implements Alteration {}

  /** Sets either the roles of a column or its domain. */
  record ColumnUse(
      @Override String table, String column, @Nullable Set<Role> roles, @Nullable String domain)
      implements Alteration {}

  /** Sets a column's default, or with null drops it. */
  record SetDefault(@Override String table, String column, @Nullable String sql)
      implements Alteration {
    @Override
    public String toString() {
      return "SetDefault[table=" + table + ", column=" + column + "]";
    }
  }

  /** SET NOT NULL, or DROP NOT NULL. */
  record SetNotNull(@Override String table, String column, boolean notNull) implements Alteration {}

  /** ALTER COLUMN TYPE. */
  record SetType(@Override String table, String column, DataType type) implements Alteration {}

  /** ALTER COLUMN ADD GENERATED AS IDENTITY. */
  record AddIdentity(@Override String table, String column, ColumnSpec.Identity identity)
      implements Alteration {}

  /** Sets the next number of an identity column, or with null its first. */
  record Restart(@Override String table, String column, @Nullable Long next) implements Alteration {
    @Override
    public String toString() {
      return "Restart[table=" + table + ", column=" + column + "]";
    }
  }

  /** ADD COLUMN. */
  record AddColumn(
      @Override String table, ColumnSpec column, List<Constraint> constraints, boolean ifAbsent)
      implements Alteration {}

  /** DROP COLUMN. */
  record DropColumn(@Override String table, String column, boolean ifExists, boolean cascade)
      implements Alteration {}

  /** RENAME COLUMN. */
  record RenameColumn(@Override String table, String column, String name) implements Alteration {}

  /** RENAME TO. */
  record RenameTable(@Override String table, String name) implements Alteration {}

  /** ADD CONSTRAINT, or CREATE INDEX. */
  record AddConstraint(
      @Override String table, Constraint constraint, boolean ifAbsent, boolean index)
      implements Alteration {}

  /** DROP CONSTRAINT. */
  record DropConstraint(@Override String table, String name, boolean ifExists, boolean cascade)
      implements Alteration {}

  /** COMMENT ON a column, or with an empty name on the table. A null text drops it. */
  record Comment(@Override String table, String column, @Nullable String text)
      implements Alteration {
    @Override
    public String toString() {
      return "Comment[table=" + table + ", column=" + column + "]";
    }
  }
}
