package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.sdk.log.Corrections;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.transaction.Transaction;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Writes a table's log into its columns, indexes and planes. Each slot for a new row becomes a
 * stored row, deleted if it is empty, so what is written follows from the padded counts, and every
 * row keeps its number.
 */
public final class Fold {
  private static final long NANOS_PER_ROW = 100;

  private Fold() {}

  /** Returns the table with an empty log. */
  public static OpenTable run(Workspace work, String name) {
    OpenTable table = work.open(name);
    if (table.log.records + table.pending.records == 0) {
      return table;
    }
    // Pending records are no part of the log that other clients could compare it with.
    write(
        work,
        table,
        Set.of(),
        UnaryOperator.identity(),
        draft -> {
          if (table.pending.records == 0) {
            draft.markFolded();
          }
        });
    return work.open(name);
  }

  /** The same, with other declarations. The caller has checked the rows against them. */
  public static void declare(Workspace work, OpenTable table, Declarations declarations) {
    write(
        work,
        table,
        Set.of(),
        UnaryOperator.identity(),
        draft -> draft.declarations = declarations);
  }

  public static void setNotNull(Workspace work, OpenTable table, int column, boolean notNull) {
    write(
        work,
        table,
        Set.of(),
        UnaryOperator.identity(),
        draft -> draft.setNotNull(column, notNull));
  }

  /** The same, with other planes for a column. */
  static void reshape(
      Workspace work, OpenTable table, int column, UnaryOperator<ColumnShape> reshape) {
    write(
        work,
        table,
        Set.of(column),
        reshape,
        draft -> {
          if (draft.codings.get(column).shape().coded() && !table.shape.stored(column).coded()) {
            draft.admitStored(requireNonNull(draft.base), column);
          }
        });
  }

  private static void write(
      Workspace work,
      OpenTable table,
      Set<Integer> changing,
      UnaryOperator<ColumnShape> reshape,
      Consumer<Draft> amend) {
    work.claim(table.shape.name());
    StoredRows base = new StoredRows(table);
    Corrections log = table.corrections();
    Draft draft = Draft.on(base, log.size().added() > 0 ? base.allColumns() : changing, reshape);
    amend.accept(draft);
    Rows slots =
        sink -> {
          PeekingIterator<NumberedRow> rows = Iterators.peekingIterator(log.added().iterator());
          for (long number = table.shape.rows();
              number < table.shape.rows() + log.size().added();
              number++) {
            sink.accept(
                rows.hasNext() && requireNonNull(rows.peek()).number() == number
                    ? requireNonNull(rows.next()).values()
                    : Rows.DELETED);
          }
        };
    if (log.size().added() > 0) {
      draft.admit(slots);
    }
    Set<Integer> live = Set.of(base.live());
    Edit deletions =
        new Edit(
            live,
            live,
            (row, number) -> {
              if (log.removed().containsKey(number)) {
                row.set(base.live(), false);
              }
            },
            NANOS_PER_ROW);
    work.write(draft, log.size().removed() > 0 ? deletions : Edit.NONE, slots, table.batches);
    if (!work.snapshot().cubesOf(table.shape.name()).isEmpty()) {
      OpenTable folded = work.open(table.shape.name());
      // A column that comes to hold NULL, or more digits, gives a cube other measures.
      if (folded.info().columns().equals(table.info().columns())) {
        work.transaction.noteFold(
            new Transaction.Folded(table.lineage.rows(), folded.lineage.rows(), log));
      }
    }
  }
}
