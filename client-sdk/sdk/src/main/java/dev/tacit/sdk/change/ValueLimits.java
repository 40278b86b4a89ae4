package dev.tacit.sdk.change;

import com.google.common.collect.Iterables;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.log.RecordCodec;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the values that a table's log must not take, since its columns could not when it is
 * folded.
 */
public final class ValueLimits {
  private final OpenTable table;
  private final List<ValueProfile> profiles;

  public ValueLimits(OpenTable table) {
    this.table = table;
    this.profiles =
        IntStream.range(0, table.shape.columns().size())
            .mapToObj(column -> new ValueProfile(table.outline(column)))
            .toList();
  }

  /**
   * Converts a value that a statement gives. A scale that nobody declared, but a load took from its
   * values, rounds none.
   */
  public static @Nullable Object given(
      @Nullable Object value, DataType type, OpenTable table, int index) {
    Column column = table.shape.stored(index).column();
    Object stored = Assignment.convert(value, type, column);
    if (stored instanceof BigDecimal rounded
        && !column.type().freeScale()
        && table.outline(index).sealedPart().declared() == null
        && Assignment.convert(value, type, new Column(column.name(), NumberTypes.ANY_DECIMAL, true))
            instanceof BigDecimal exact
        && exact.compareTo(rounded) != 0) {
      throw new TacitException(
              ErrorCode.CONSTRAINT,
              "Column %s has the %d decimals of the rows that it was made from, and a value has more. Round that, or run: ALTER TABLE %s ALTER %s TYPE NUMERIC"
                  .formatted(
                      column.name(),
                      column.type().scale(),
                      SqlWriter.name(table.shape.name()),
                      SqlWriter.name(column.name())))
          .as(SqlState.NUMBER_OUT_OF_RANGE);
    }
    return stored;
  }

  /** Returns the row as the sealed columns would give it back. */
  public List<@Nullable Object> admit(List<@Nullable Object> row) {
    List<@Nullable Object> stored = new ArrayList<>(profiles.size());
    for (int column = 0; column < profiles.size(); column++) {
      profiles.get(column).add(row.get(column));
      stored.add(RecordCodec.stored(row.get(column), table.shape.stored(column).column().type()));
    }
    return stored;
  }

  /** Refuses rows that would make a column too wide, beside those that it has. */
  public void checkWidths(List<List<@Nullable Object>> rows) {
    List<Integer> unbounded =
        IntStream.range(0, profiles.size())
            .filter(column -> mayOutgrow(table.shape.stored(column)))
            .boxed()
            .toList();
    if (!unbounded.isEmpty()) {
      Draft draft = Draft.on(new StoredRows(table), Set.of(), UnaryOperator.identity());
      Iterables.concat(Iterables.transform(table.corrections().added(), NumberedRow::values), rows)
          .forEach(row -> unbounded.forEach(column -> draft.admit(column, row.get(column))));
      draft.settle(table.key.ring(), Map.of());
    }
  }

  /** Default planes are lost when they are outgrown, and a fixed scale always fits. */
  private static boolean mayOutgrow(ColumnShape column) {
    return !column.text()
        && column.lean() == null
        && column.planes() > 0
        && (column.column().type().freeScale() || column.domain() != null);
  }
}
