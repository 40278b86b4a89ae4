package dev.tacit.sdk.statement;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.change.NewTable;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.change.ZonedLiterals;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Parsed;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Defines views that store no rows, and keeps views of either kind from losing a column. */
final class Views {
  private Views() {}

  static void define(Scope scope, Change.DefineView view) {
    Workspace work = scope.work();
    TableInfo old = work.snapshot().find(view.table()).filter(TableInfo::virtual).orElse(null);
    Creation.isAbsent(work, view.table(), view.replace() && old != null);
    Parsed query = scope.runner().parse(view.definition(), List.of());
    List<Column> queried = scope.columns(query);
    NewTable table =
        NewTable.of(work, view.table(), Creation.columns(queried, view.columns()), null, null);
    Set<String> reads = new TreeSet<>();
    query.expanding(
        name -> {
          reads.add(work.listed(name).name());
          return null;
        });
    if (old != null) {
      List<String> names = table.columns.stream().map(column -> column.column().name()).toList();
      if (Collections.indexOfSubList(names, old.columns().stream().map(Column::name).toList()) != 0
          || reaches(work.snapshot(), reads, old.name())) {
        throw new TacitException(
                ErrorCode.INVALID_QUERY,
                "A view that replaces "
                    + old.name()
                    + " begins with its columns, and does not read it. Drop it first.")
            .as(SqlState.INVALID_DEFINITION);
      }
      table.declarations = work.open(old.name()).declarations;
    }
    String definition =
        ZonedLiterals.fix(
            view.definition(),
            sql -> {
              Parsed parsed = scope.expanded(scope.runner().parse(sql, List.of()));
              return ZonedLiterals.meaning(
                  parsed.resolve(work.snapshot().withLogs()), parsed.secrets());
            });
    table.writeView(work, withFixedColumns(definition, queried), List.copyOf(reads));
  }

  private static boolean reaches(Snapshot snapshot, Collection<String> names, String view) {
    return names.contains(view)
        || names.stream()
            .flatMap(name -> snapshot.find(name).stream())
            .anyMatch(table -> table.reads() != null && reaches(snapshot, table.reads(), view));
  }

  /** A star stands for the columns that there are now. */
  private static String withFixedColumns(String sql, List<Column> columns) {
    List<SqlText.Token> tokens = SqlText.tokens(sql).toList();
    boolean star =
        IntStream.range(0, tokens.size())
            .anyMatch(
                i ->
                    tokens.get(i).is("TABLE")
                        || (i > 0
                            && tokens.get(i).is("*")
                            && tokens.get(i - 1).is("SELECT", "DISTINCT", "ALL", ",", ".")));
    List<String> names = columns.stream().map(Column::name).toList();
    return star
            && Set.copyOf(names).size() == names.size()
            && names.stream().noneMatch(name -> name.matches("column\\d+"))
        ? "SELECT "
            + names.stream().map(SqlWriter::name).collect(Collectors.joining(", "))
            + " FROM ("
            + sql
            + "\n) AS v"
        : sql;
  }

  /**
   * Refuses other columns for a table if a view would then read other values, or with {@code
   * cascade} drops that view.
   */
  static void protect(Scope scope, TableShape changed, boolean cascade) {
    Workspace work = scope.work();
    Snapshot before = work.snapshot();
    Snapshot after = before.with(changed.info(0), LogHead.EMPTY);
    for (TableInfo view : before.dependentsOf(changed.name())) {
      if (work.snapshot().find(view.name()).isEmpty()) {
        continue;
      }
      String sql = requireNonNull(work.open(view.name()).definition);
      if (!read(scope, sql, after).equals(read(scope, sql, before))) {
        if (!cascade) {
          throw new TacitException(
                  ErrorCode.BAD_REQUEST,
                  "The view "
                      + view.name()
                      + " depends on the columns of "
                      + changed.name()
                      + " as they are. Drop it first, and create it again afterwards.")
              .as(SqlState.DEPENDENT_OBJECTS);
        }
        Removal.dropView(work, view);
      }
    }
  }

  /** The stored columns that a definition reads, if it resolves. */
  private static Optional<Set<List<String>>> read(Scope scope, String sql, Snapshot tables) {
    Block block;
    try {
      block = scope.expanded(scope.runner().parse(sql, List.of())).resolve(tables).block();
    } catch (TacitException e) {
      if (e.code().httpStatus() != 400) {
        throw e;
      }
      return Optional.empty();
    }
    Map<Integer, String> sources = new HashMap<>();
    block
        .leaves()
        .forEach(
            leaf -> {
              if (leaf instanceof Block.Stored stored) {
                sources.put(stored.id(), stored.table().name());
              }
            });
    return Optional.of(
        block
            .walk()
            .filter(Expr.ColumnRef.class::isInstance)
            .map(Expr.ColumnRef.class::cast)
            .filter(column -> sources.containsKey(column.source()))
            .map(column -> List.of(sources.get(column.source()), column.name()))
            .collect(Collectors.toSet()));
  }
}
