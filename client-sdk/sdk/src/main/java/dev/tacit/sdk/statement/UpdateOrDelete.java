package dev.tacit.sdk.statement;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.sdk.change.RowEditor;
import dev.tacit.sdk.change.ValueLimits;
import dev.tacit.sdk.constraint.Integrity;
import dev.tacit.sdk.constraint.KeyValues;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.change.Modify;
import dev.tacit.sql.change.RowChange;
import dev.tacit.sql.change.RowFunctions;
import dev.tacit.sql.syntax.Constraint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE or DELETE. One that lists the values of a key goes to the log, and any other rewrites
 * columns.
 */
final class UpdateOrDelete {
  private final Scope scope;
  private final Modify statement;
  private final OpenTable table;
  private final RowChange change;
  private final List<Integer> assigned;
  private final List<Expr> values;
  private final Outcome outcome;

  UpdateOrDelete(Scope scope, Modify statement) {
    this.scope = scope;
    this.statement = statement;
    this.table = scope.work().openTable(statement.table());
    this.outcome = new Outcome(statement.returning, table);
    this.change =
        statement.resolve(
            scope.expanded(statement.values(table.declarations::defaultOf)),
            scope.work().snapshot().withLogs(),
            outcome.failure::hold);
    this.assigned = change.assignments().keySet().stream().map(table.shape::indexOf).toList();
    this.values = List.copyOf(change.assignments().values());

    change.assignments().keySet().forEach(column -> Proposals.requireAssignable(table, column));
  }

  Changed run() {
    Optional<Constraint.Key> key =
        table.declarations.keys().stream()
            .min(
                Comparator.comparingLong(this::most).thenComparingInt(one -> one.columns().size()));
    if (key.isPresent() && most(key.get()) <= KeyValues.MOST_LISTED) {
      return byKey((int) most(key.get()));
    }
    BulkChange bulk = new BulkChange(scope.work(), outcome);
    OpenTable folded = bulk.open(table.shape.name());
    bulk.run(
        folded,
        change.local() ? new Computed() : new Queried(matches(PathOptions.READ_ONLY.uncapped())),
        outcome::count,
        outcome.reads());
    return outcome.end(scope.work());
  }

  private long most(Constraint.Key key) {
    return change.combinations(key.columns()).orElse(Long.MAX_VALUE);
  }

  private Changed byKey(int most) {
    LoggedChange logged =
        new LoggedChange(
            scope,
            table,
            new LogSize(assigned.isEmpty() ? 0 : most, most),
            assigned.isEmpty()
                ? Integrity.Columns.deleted(table.shape)
                : Integrity.Columns.updated(Set.copyOf(assigned)),
            outcome);
    Map<Long, List<@Nullable Object>> matches =
        matches(change.local() ? scope.options().withMaxRows(most) : scope.options().uncapped());
    int width = table.shape.columns().size();
    logged.compute(
        () ->
            matches.forEach(
                (number, row) -> {
                  List<@Nullable Object> fresh = new ArrayList<>(row.subList(0, width));
                  IntStream.range(0, assigned.size())
                      .forEach(
                          nth -> fresh.set(assigned.get(nth), convert(nth, row.get(width + nth))));
                  logged.replace(
                      new NumberedRow(number, new ArrayList<>(row.subList(0, width))),
                      assigned.isEmpty() ? null : logged.admit(fresh));
                }));
    return logged.finish();
  }

  /**
   * By its number, each row that changes and then its new values. As in PostgreSQL, a row that
   * joins several takes those of one.
   */
  private Map<Long, List<@Nullable Object>> matches(PathOptions paths) {
    Map<Long, List<@Nullable Object>> rows = new LinkedHashMap<>();
    outcome.failure.attempt(
        () ->
            scope
                .numbered(() -> statement.rows(table.declarations::defaultOf), paths)
                .rows()
                .forEach(row -> rows.putIfAbsent(Scope.number(row), row)));
    return rows;
  }

  private @Nullable Object convert(int nth, @Nullable Object value) {
    Expr source = values.get(nth);
    return source.constant()
        ? ValueLimits.given(value, source.type(), table, assigned.get(nth))
        : Assignment.convert(value, source.type(), table.shape.stored(assigned.get(nth)).column());
  }

  /** What both kinds of editor share. */
  private abstract class Editor implements RowEditor {
    @Override
    public List<Integer> assigned() {
      return assigned;
    }

    @Override
    public boolean constant(int nth) {
      return values.get(nth).constant();
    }
  }

  /** Works on each row by itself, so the table streams through. */
  private final class Computed extends Editor {
    private final RowFunctions functions =
        new RowFunctions(
            values, change.where(), change.secrets(), column -> table.shape.indexOf(column.name()));

    @Override
    public Set<Integer> reads() {
      return functions.reads;
    }

    @Override
    public boolean matches(NumberedRow row) {
      return functions.holds(row.values());
    }

    @Override
    public @Nullable Object value(int nth, NumberedRow row) {
      return convert(nth, functions.value(nth, row.values()));
    }

    @Override
    public long operations() {
      return functions.operations();
    }
  }

  /** Takes its rows from a query. One that did not match would keep its value. */
  private final class Queried extends Editor {
    private final Map<Long, List<@Nullable Object>> matches;
    private final Evaluator constants = new Evaluator(change.secrets());

    Queried(Map<Long, List<@Nullable Object>> matches) {
      this.matches = matches;
    }

    @Override
    public Set<Integer> reads() {
      return Set.of();
    }

    @Override
    public boolean matches(NumberedRow row) {
      return matches.containsKey(row.number());
    }

    @Override
    public @Nullable Object value(int nth, NumberedRow row) {
      List<@Nullable Object> found = matches.get(row.number());
      if (constant(nth)) {
        return convert(nth, constants.evaluate(values.get(nth), List.of()));
      }
      return found == null
          ? row.values().get(assigned.get(nth))
          : convert(nth, found.get(table.shape.columns().size() + nth));
    }

    @Override
    public long operations() {
      return 2;
    }
  }
}
