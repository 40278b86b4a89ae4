package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.column.CalendarParts;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a table's log has added. The service cannot see them, so the client applies a step
 * to them.
 */
record AddedRows(OpenTable table, Owner owner) {
  private static final long NANOS_PER_TEST = 100;

  /** A test on another step's rows looks those up. */
  private static final long NANOS_PER_FED_TEST = 3000;

  private static final long NANOS_PER_VALUE = 500;

  /** Gives the pacer the time that all of the log's slots could take. */
  void allow(Pacer pacer, List<Expr> where, List<Expr> computed) {
    pacer.allow(
        table.logSize().added(),
        where.stream()
                .flatMap(Expr::walk)
                .mapToLong(
                    part ->
                        part instanceof Expr.Match match && match.comparison().test()
                            ? NANOS_PER_FED_TEST
                            : NANOS_PER_TEST)
                .sum()
            + computed.stream().flatMap(Expr::walk).count() * NANOS_PER_VALUE);
  }

  /** As on stored rows, a condition fails only on a row that passes the others. */
  List<NumberedRow> passing(List<Expr> where) {
    List<Expr> tests =
        where.stream()
            .map(
                test ->
                    test.replace(
                        part ->
                            part instanceof ColumnRef column
                                ? new Expr.Field(index(column), column.type())
                                : null))
            .toList();
    Evaluator evaluator = new Evaluator(owner::secret);
    return table.corrections().added().stream()
        .filter(row -> passes(tests, evaluator, row.values()))
        .toList();
  }

  private static boolean passes(List<Expr> tests, Evaluator evaluator, List<@Nullable Object> row) {
    TacitException failure = null;
    for (Expr test : tests) {
      try {
        if (!evaluator.holds(test, row)) {
          return false;
        }
      } catch (TacitException e) {
        failure = Evaluator.ofValue(e);
      }
    }
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  /** Gives an owner on a row, with the values of those columns. */
  Function<NumberedRow, Owner> on(List<ColumnRef> columns) {
    int[] indexes = columns.stream().mapToInt(this::index).toArray();
    return row -> {
      List<@Nullable Object> values = new ArrayList<>(indexes.length);
      for (int index : indexes) {
        values.add(
            index == table.shape.rowNumber()
                ? BigDecimal.valueOf(row.number())
                : row.values().get(index));
      }
      return owner.assuming(columns, values);
    };
  }

  /** What reads a part of a calendar cannot tell it from the whole time. */
  private int index(ColumnRef column) {
    return CalendarParts.named(table.shape, column.name())
        .map(CalendarParts.Part::column)
        .orElseGet(() -> table.shape.indexOf(column.name()));
  }
}
