package dev.tacit.sdk.change;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.change.RowChange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * UPDATE or DELETE. The owner fetches the columns that it names, and writes the assigned ones or
 * the live flags again for every chunk, so the requests are the same whichever rows match.
 */
final class Modification {
  private static final long NANOS_PER_OPERATION = 150;

  /** To convert a value, and to find its range or its code. */
  private static final long OPERATIONS_PER_ASSIGNMENT = 6;

  private final StoredRows base;
  private final Evaluator evaluator;
  private final Set<Integer> reads = new HashSet<>();
  private final List<Expr> where;
  private final Map<Integer, Expr> assignments = new TreeMap<>();
  private @Nullable TacitException failure;
  private long matched;

  Modification(StoredRows base, RowChange change) {
    this.base = base;
    this.evaluator = new Evaluator(change.secrets());
    this.where = change.where().stream().map(this::onFields).toList();
    change
        .assignments()
        .forEach(
            (column, value) -> assignments.put(base.table.shape.indexOf(column), onFields(value)));
    reads.add(base.live());
    reads.addAll(assignments.keySet());
  }

  /**
   * Returns how many rows matched. A value that fails leaves the rows as they are, and is reported
   * after the last request.
   */
  long run(Transaction transaction, Pacer pacer) {
    Draft draft = blank();
    long nanosPerRow =
        NANOS_PER_OPERATION
            * (Stream.concat(where.stream(), assignments.values().stream())
                    .flatMap(Expr::walk)
                    .count()
                + 1
                + OPERATIONS_PER_ASSIGNMENT * assignments.size());
    // The first pass finds the range of the new values, and any that fails.
    for (int chunk = 0; chunk < base.table.chunks(); chunk++) {
      List<List<@Nullable Object>> rows = base.chunk(chunk, reads);
      long first = (long) chunk * base.table.key.ring().slots();
      pacer.pad(
          rows.size(),
          nanosPerRow,
          () -> IntStream.range(0, rows.size()).forEach(i -> admit(draft, first + i, rows.get(i))));
    }
    Edit edit =
        new Edit(
            reads,
            assignments.isEmpty() ? Set.of(base.live()) : assignments.keySet(),
            this::apply,
            nanosPerRow);
    try {
      transaction.commit(draft, edit, Rows.NONE, base.table.batches);
    } catch (TacitException e) {
      if (!draft.refuses(e)) {
        throw e;
      }
      failure = e;
      transaction.commit(blank(), edit, Rows.NONE, base.table.batches);
    }
    if (failure != null) {
      throw failure;
    }
    return matched;
  }

  private Draft blank() {
    Draft draft = Draft.on(base, assignments.keySet(), UnaryOperator.identity());
    assignments.keySet().forEach(draft::mayRepeat);
    admitConstants(draft);
    return draft;
  }

  /** Widths are worked out as if every live row matched, so that they do not show which did. */
  private void admit(Draft draft, long number, List<@Nullable Object> row) {
    boolean matches = false;
    try {
      matches = changes(row);
    } catch (TacitException e) {
      failure = e;
    }
    matched += matches ? 1 : 0;
    for (Map.Entry<Integer, Expr> assignment : assignments.entrySet()) {
      int column = assignment.getKey();
      Object room = null;
      try {
        if (Objects.equals(row.get(base.live()), true)) {
          Object value = convert(column, assignment.getValue(), row);
          if (matches) {
            draft.admit(column, value);
          } else {
            draft.admitUnused(column, value);
          }
          room = value;
        }
      } catch (TacitException e) {
        failure = matches ? e : failure;
      }
      draft.occupy(column, number, row.get(column), room);
    }
  }

  /**
   * A constant gets its room whether or not a row takes it, so a wider column does not show that
   * one did.
   */
  private void admitConstants(Draft draft) {
    assignments.forEach(
        (column, value) -> {
          try {
            if (value.constant()) {
              draft.admit(column, convert(column, value, List.of()));
            }
          } catch (TacitException e) {
            // It fails again on the first row that matches, and is no error without one.
          }
        });
  }

  private @Nullable Object convert(int column, Expr value, List<@Nullable Object> row) {
    return Assignment.convert(
        evaluator.evaluate(value, row), value.type(), base.table.shape.stored(column).column());
  }

  private void apply(List<@Nullable Object> row) {
    if (changes(row)) {
      assigned(row).forEach(row::set);
      row.set(base.live(), !assignments.isEmpty());
    }
  }

  private boolean changes(List<@Nullable Object> row) {
    return failure == null
        && Objects.equals(row.get(base.live()), true)
        && where.stream().allMatch(condition -> evaluator.holds(condition, row));
  }

  private Map<Integer, @Nullable Object> assigned(List<@Nullable Object> row) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    assignments.forEach((column, value) -> values.put(column, convert(column, value, row)));
    return values;
  }

  private Expr onFields(Expr expression) {
    if (expression instanceof Expr.ColumnRef column) {
      int index = base.table.shape.indexOf(column.name());
      reads.add(index);
      return new Expr.Field(index, column.type());
    }
    return expression.map(this::onFields);
  }
}
