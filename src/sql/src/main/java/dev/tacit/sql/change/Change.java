package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sql.algebra.Expr;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement that changes a table. Its names are as written: only a catalog can check them. */
public sealed interface Change {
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
      @Nullable Integer depth,
      @Nullable Integer security)
      implements Change {}

  /** ALTER TABLE SET. A null setting stays as it is. */
  record AlterTable(@Override String table, @Nullable Integer depth, @Nullable Integer security)
      implements Change {}

  /** ALTER COLUMN, which sets either the roles or the domain. */
  record AlterColumn(
      @Override String table, String column, @Nullable Set<Role> roles, @Nullable String domain)
      implements Change {}

  /** DROP TABLE, or DROP MATERIALIZED VIEW. */
  record Drop(@Override String table, boolean ifExists, boolean view) implements Change {}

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

  /** REFRESH MATERIALIZED VIEW. */
  record Refresh(@Override String table) implements Change {}

  /** TRUST TABLE. It changes only what the client has pinned. */
  record Trust(@Override String table) implements Change {}

  /** VACUUM. */
  record Vacuum(@Override String table) implements Change {}

  /**
   * INSERT. The rows have one length, and their values still need {@link Assignment#convert}.
   *
   * @param columns empty for all of the table's, in order
   */
  record Insert(@Override String table, List<String> columns, List<List<Expr.Literal>> rows)
      implements Change {
    /** Parses an INSERT once for each list of arguments, and gives the rows of all. */
    public static Insert batch(String sql, List<? extends List<?>> argumentLists) {
      return ChangeParser.batch(sql, argumentLists);
    }

    /** The rows of statements that fill the same columns of one table. */
    public static Insert join(List<Insert> parts) {
      if (parts.stream().map(part -> List.of(part.table, part.columns)).distinct().count() != 1) {
        throw new TacitException(
            ErrorCode.BAD_REQUEST,
            "The INSERTs of a batch name one table and the same columns. Run others apart.");
      }
      List<List<Expr.Literal>> rows = parts.stream().flatMap(part -> part.rows.stream()).toList();
      if (rows.stream().map(List::size).distinct().count() > 1) {
        throw new TacitException(
            ErrorCode.INVALID_QUERY,
            "The rows of the batch differ in length. Give each one value for each column.");
      }
      return new Insert(parts.get(0).table, parts.get(0).columns, rows);
    }

    @Override
    public String toString() {
      return "Insert[table=" + table + ", columns=" + columns + ", rows=redacted]";
    }
  }

  /** UPDATE or DELETE. */
  final class Modify implements Change {
    private final String table;
    private final Function<Snapshot, RowChange> resolver;

    public Modify(String table, Function<Snapshot, RowChange> resolver) {
      this.table = table;
      this.resolver = resolver;
    }

    @Override
    public String table() {
      return table;
    }

    /** Resolves the names and checks the types. It can be called again with a newer snapshot. */
    public RowChange resolve(Snapshot snapshot) {
      return resolver.apply(snapshot);
    }

    @Override
    public String toString() {
      return "Modify[table=" + table + "]";
    }
  }
}
