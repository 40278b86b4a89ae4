package dev.tacit.sdk.statement;

import com.google.common.collect.Sets;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sdk.change.Fold;
import dev.tacit.sdk.change.LiveRows;
import dev.tacit.sdk.change.Modification;
import dev.tacit.sdk.change.RowEditor;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.constraint.Integrity;
import dev.tacit.sdk.constraint.RowKey;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.log.RecordCodec;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.syntax.Constraint;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs an UPDATE or DELETE that rewrites columns, and those that a DELETE sets off in the tables
 * which refer to its rows.
 */
record BulkChange(Workspace work, Outcome outcome) {
  /** The table with its log folded, which no other writer changes meanwhile. */
  OpenTable open(String table) {
    work.claim(table);
    return Fold.run(work, table);
  }

  /** {@code counted} gets each changed row. */
  void run(
      OpenTable table,
      RowEditor editor,
      Consumer<List<@Nullable Object>> counted,
      Set<Integer> countedColumns) {
    boolean deletes = editor.assigned().isEmpty();
    Integrity integrity =
        work.integrity(
            table,
            deletes
                ? Integrity.Columns.deleted(table.shape)
                : Integrity.Columns.updated(Set.copyOf(editor.assigned())));
    Modification modification = new Modification(work, table, editor, outcome.failure);
    modification.examine(
        Sets.union(integrity.reads(), countedColumns),
        integrity.operations() + outcome.operations(),
        (old, fresh) -> {
          integrity.remove(old);
          if (!deletes) {
            editor
                .assigned()
                .forEach(
                    column ->
                        fresh.set(
                            column,
                            RecordCodec.stored(
                                fresh.get(column), table.shape.stored(column).column().type())));
            integrity.add(fresh);
          }
          counted.accept(fresh);
        });
    integrity.verify(LiveRows.FINDER, LiveRows.FINDER, outcome.failure);
    follow(integrity);
    modification.write();
    outcome.applied |= !outcome.failure.failed();
  }

  /**
   * ON DELETE CASCADE and SET NULL. Any number of rows may refer to one, so their table is
   * rewritten whether or not any does.
   */
  void follow(Integrity integrity) {
    for (Integrity.Children children : integrity.followed()) {
      OpenTable table = open(children.table().shape.name());
      run(table, new Orphans(children, table.shape), row -> {}, Set.of());
    }
  }

  /** The rows that refer to deleted ones. */
  private static final class Orphans implements RowEditor {
    private final Integrity.Children children;
    private final RowKey key;
    private final List<Integer> columns;

    Orphans(Integrity.Children children, TableShape table) {
      this.children = children;
      this.key = new RowKey(table, children.reference().columns());
      this.columns = children.reference().columns().stream().map(table::indexOf).toList();
    }

    @Override
    public Set<Integer> reads() {
      return Set.copyOf(columns);
    }

    @Override
    public List<Integer> assigned() {
      return children.reference().onDelete() == Constraint.OnDelete.SET_NULL ? columns : List.of();
    }

    @Override
    public boolean matches(NumberedRow row) {
      return children.lost().contains(key.of(row.values()));
    }

    @Override
    public @Nullable Object value(int nth, NumberedRow row) {
      return null;
    }

    @Override
    public boolean constant(int nth) {
      return true;
    }

    @Override
    public long operations() {
      return 2L * columns.size();
    }
  }
}
