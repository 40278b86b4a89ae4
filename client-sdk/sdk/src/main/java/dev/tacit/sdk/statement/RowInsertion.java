package dev.tacit.sdk.statement;

import com.google.common.collect.Lists;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.table.Column;
import dev.tacit.sdk.constraint.Integrity;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.change.Insert;
import dev.tacit.sql.change.OnConflict;
import dev.tacit.sql.resolve.Parsed;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An INSERT. */
final class RowInsertion {
  /** So many rows of a query all look alike to the service. */
  private static final int LEAST_SLOTS = 16;

  private final Scope scope;
  private final Insert insert;
  private final OpenTable table;
  private final Outcome outcome;

  RowInsertion(Scope scope, Insert insert) {
    this.scope = scope;
    this.insert = insert;
    this.table = scope.work().openTable(insert.table());
    this.outcome = new Outcome(insert.returning(), table);
  }

  /** The rows of a query as the service may count them: a power of two, or whole chunks. */
  static int padded(int rows, int chunk) {
    return rows <= chunk
        ? Powers.atLeast(Math.max(LEAST_SLOTS, rows))
        : chunk * Powers.cover(rows, chunk);
  }

  Changed run() {
    OnConflict clause = insert.onConflict();
    Conflicts conflicts = clause == null ? null : new Conflicts(table, clause, outcome.failure);
    Supplier<Parsed> query = insert.query();
    List<Column> queried = query == null ? List.of() : scope.columns(query.get());
    Proposals proposals =
        new Proposals(
            scope.work(),
            table,
            insert.columns(),
            query == null ? insert.rows().get(0).size() : queried.size());
    List<List<Expr.@Nullable Literal>> given =
        query == null ? insert.rows() : select(query, queried, proposals);
    int slots =
        insert.rows().isEmpty()
            ? padded(given.size(), table.key.ring().slots())
            : insert.rows().size();
    proposals.prepare(
        slots,
        nth ->
            query != null
                ? slots
                : (int) given.stream().filter(row -> row.get(nth) != null).count(),
        insert.overriding());
    Set<Integer> updated = conflicts == null ? Set.of() : conflicts.updated();
    LoggedChange change =
        new LoggedChange(
            scope,
            table,
            new LogSize(slots, updated.isEmpty() ? 0 : slots),
            new Integrity.Columns(Integrity.Columns.inserted(table.shape).assigned(), updated),
            outcome);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    change.compute(() -> given.forEach(values -> rows.add(change.admit(proposals.row(values)))));
    if (conflicts == null) {
      change.compute(() -> rows.forEach(row -> change.replace(null, row)));
    } else {
      scope.work().transaction.noteUpsert(table.shape.name());
      conflicts.resolve(rows, change, outcome.failure);
    }
    return change.finish();
  }

  private List<List<Expr.@Nullable Literal>> select(
      Supplier<Parsed> query, List<Column> columns, Proposals proposals) {
    for (int i = 0; i < columns.size(); i++) {
      if (!columns.get(i).type().equals(Typing.NULL.type())) {
        Assignment.check(columns.get(i).type(), proposals.target(i));
      }
    }
    List<List<@Nullable Object>> found = new ArrayList<>();
    outcome.failure.attempt(() -> found.addAll(scope.all(query).rows()));
    return Lists.transform(
        found,
        row ->
            IntStream.range(0, columns.size())
                .<Expr.@Nullable Literal>mapToObj(
                    i -> new Expr.Literal(row.get(i), columns.get(i).type()))
                .toList());
  }
}
