package dev.tacit.sql.change;

import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.syntax.Constraint;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement that changes a table. Its names are as written: only a catalog can check them. */
public sealed interface Change
    permits Insert,
        Modify,
        Alteration,
        Change.Create,
        Change.CreateAs,
        Change.CreateView,
        Change.DefineView,
        Change.Drop,
        Change.DropIndex,
        Change.Truncate,
        Change.Refresh,
        Change.Trust,
        Change.Vacuum,
        Change.Several {
  String table();

  /**
   * Parses what a user wrote, with the values bound to its {@code ?} marks. Empty if the first word
   * does not start a change, which leaves the SQL to the query parser.
   */
  static Optional<Change> parse(String sql, List<?> arguments) {
    return ChangeParser.parse(sql, arguments);
  }

  /** CREATE TABLE. A setting that is not given is null. */
  record Create(
      @Override String table,
      boolean ifAbsent,
      List<ColumnSpec> columns,
      List<Constraint> constraints,
      @Nullable Integer depth,
      @Nullable Integer security)
      implements Change {}

  /**
   * CREATE TABLE AS.
   *
   * @param columns new names for the first of the query's
   */
  record CreateAs(
      @Override String table,
      boolean ifAbsent,
      List<String> columns,
      Supplier<Parsed> query,
      boolean empty,
      @Nullable Integer depth,
      @Nullable Integer security)
      implements Change {}

  /** CREATE MATERIALIZED VIEW. A setting that is not given is null. */
  record CreateView(
      @Override String table,
      boolean ifAbsent,
      String definition,
      @Nullable Integer depth,
      @Nullable Integer security)
      implements Change {
    @Override
    public String toString() {
      return "CreateView[table=" + table + "]";
    }
  }

  /** CREATE VIEW, with new names for the first of its columns. */
  record DefineView(
      @Override String table, boolean replace, List<String> columns, String definition)
      implements Change {
    @Override
    public String toString() {
      return "DefineView[table=" + table + "]";
    }
  }

  /** What a DROP names. */
  enum Kind {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW
  }

  /** DROP of tables or views, which may depend on each other. */
  record Drop(List<String> tables, Kind kind, boolean ifExists, boolean cascade) implements Change {
    @Override
    public String table() {
      return tables.get(0);
    }
  }

  /** DROP INDEX. The name is that of the index, which does not tell its table. */
  record DropIndex(@Override String table, boolean ifExists, boolean cascade) implements Change {}

  /** TRUNCATE. */
  record Truncate(List<String> tables, boolean restartIdentity, boolean cascade) implements Change {
    @Override
    public String table() {
      return tables.get(0);
    }
  }

  /** REFRESH MATERIALIZED VIEW. */
  record Refresh(@Override String table) implements Change {}

  /** TRUST TABLE. It changes only what the client has pinned. */
  record Trust(@Override String table) implements Change {}

  /** VACUUM. */
  record Vacuum(@Override String table) implements Change {}

  /**
   * The parts of one statement, which with {@code ifExists} do nothing where there is no such
   * table.
   */
  record Several(List<Change> parts, boolean ifExists) implements Change {
    @Override
    public String table() {
      return parts.get(0).table();
    }
  }
}
