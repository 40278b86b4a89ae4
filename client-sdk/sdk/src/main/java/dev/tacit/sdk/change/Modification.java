package dev.tacit.sdk.change;

import com.google.common.collect.Sets;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.constraint.HeldFailure;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE or DELETE of any number of rows. The owner fetches the columns that it names, and
 * writes the assigned ones or the live flags again for every chunk, so the requests are the same
 * whichever rows match.
 */
public final class Modification {
  private static final long NANOS_PER_OPERATION = 150;

  /** To convert a value, and to find its range or its code. */
  private static final long OPERATIONS_PER_ASSIGNMENT = 6;

  private final Workspace work;
  private final StoredRows base;
  private final RowEditor editor;
  private final List<Integer> assigned;
  private final HeldFailure failure;
  private final Set<Integer> reads;
  private Draft draft;
  private long nanosPerRow;

  /** The table's log must be empty. */
  public Modification(Workspace work, OpenTable table, RowEditor editor, HeldFailure failure) {
    this.work = work;
    this.base = new StoredRows(table);
    this.editor = editor;
    this.assigned = editor.assigned();
    this.failure = failure;
    this.reads = new HashSet<>(editor.reads());
    reads.add(base.live());
    reads.addAll(assigned);
    this.draft = blank();
  }

  /**
   * Finds the range of the new values, and any that fails.
   *
   * @param changed gets each row that matches, with those columns too, and then what becomes of it
   * @param operations about its work for each
   */
  public void examine(
      Set<Integer> columns,
      long operations,
      BiConsumer<NumberedRow, List<@Nullable Object>> changed) {
    nanosPerRow =
        NANOS_PER_OPERATION
            * (editor.operations() + 1 + OPERATIONS_PER_ASSIGNMENT * assigned.size());
    for (int chunk = 0; chunk < base.table.chunks(); chunk++) {
      List<List<@Nullable Object>> rows = base.chunk(chunk, Sets.union(reads, columns));
      long first = (long) chunk * base.table.key.ring().slots();
      work.activity.pacer.pad(
          rows.size(),
          nanosPerRow + NANOS_PER_OPERATION * operations,
          () ->
              IntStream.range(0, rows.size())
                  .forEach(i -> admit(new NumberedRow(first + i, rows.get(i)), changed)));
    }
  }

  /** After a failure, it writes the rows as they are. */
  public void write() {
    Edit edit =
        new Edit(
            reads,
            assigned.isEmpty() ? Set.of(base.live()) : Set.copyOf(assigned),
            this::apply,
            nanosPerRow);
    try {
      work.write(draft, edit, Rows.NONE, base.table.batches);
    } catch (TacitException e) {
      if (!draft.refuses(e)) {
        throw e;
      }
      failure.hold(e);
      draft = blank();
      work.write(draft, edit, Rows.NONE, base.table.batches);
    }
  }

  /**
   * A constant gets its room whether or not a row takes it, so a wider column does not show that
   * one did.
   */
  private Draft blank() {
    Draft blank = Draft.on(base, Set.copyOf(assigned), UnaryOperator.identity());
    for (int nth = 0; nth < assigned.size(); nth++) {
      blank.mayRepeat(assigned.get(nth));
      try {
        if (editor.constant(nth)) {
          blank.admit(assigned.get(nth), editor.value(nth, new NumberedRow(-1, List.of())));
        }
      } catch (TacitException e) {
        // It fails again on the first row that matches, and is no error without one.
      }
    }
    return blank;
  }

  /** Widths are worked out as if every live row matched, so that they do not show which did. */
  private void admit(NumberedRow row, BiConsumer<NumberedRow, List<@Nullable Object>> changed) {
    boolean matches = false;
    try {
      matches = changes(row);
    } catch (TacitException e) {
      failure.hold(e);
    }
    List<@Nullable Object> after = matches ? new ArrayList<>(row.values()) : row.values();
    for (int nth = 0; nth < assigned.size(); nth++) {
      int column = assigned.get(nth);
      Object room = null;
      try {
        if (isLive(row)) {
          Object value = editor.value(nth, row);
          if (matches) {
            draft.admit(column, value);
            after.set(column, value);
          } else {
            draft.admitUnused(column, value);
          }
          room = value;
        }
      } catch (TacitException e) {
        if (matches) {
          failure.hold(e);
        }
      }
      draft.occupy(column, row.number(), row.values().get(column), room);
    }
    if (matches && !failure.failed()) {
      failure.attempt(() -> changed.accept(row, after));
    }
  }

  private void apply(List<@Nullable Object> values, long number) {
    NumberedRow row = new NumberedRow(number, values);
    if (changes(row)) {
      List<@Nullable Object> fresh = new ArrayList<>();
      IntStream.range(0, assigned.size()).forEach(nth -> fresh.add(editor.value(nth, row)));
      IntStream.range(0, assigned.size())
          .forEach(nth -> values.set(assigned.get(nth), fresh.get(nth)));
      values.set(base.live(), !assigned.isEmpty());
    }
  }

  private boolean isLive(NumberedRow row) {
    return Objects.equals(row.values().get(base.live()), true);
  }

  private boolean changes(NumberedRow row) {
    return !failure.failed() && isLive(row) && editor.matches(row);
  }
}
