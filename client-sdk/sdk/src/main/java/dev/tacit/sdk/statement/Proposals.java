package dev.tacit.sdk.statement;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sdk.change.ValueLimits;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.change.ColumnSpec;
import dev.tacit.sql.change.Defaults;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes whole rows of the values that an INSERT gives, with the defaults and identities of the
 * other columns.
 */
final class Proposals {
  private final Workspace work;
  private final OpenTable table;
  private final List<Integer> targets;
  private final Map<Integer, Supplier<Expr.Literal>> defaults = new HashMap<>();

  /** For rows of so many values. */
  Proposals(Workspace work, OpenTable table, List<String> columns, int width) {
    this.work = work;
    this.table = table;
    int most = columns.isEmpty() ? table.shape.columns().size() : columns.size();
    if (width > most || (!columns.isEmpty() && width < most)) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "Each row must have one value for each of "
              + most
              + " different columns. List the columns that you give after the table's name.");
    }
    this.targets =
        columns.isEmpty()
            ? IntStream.range(0, width).boxed().toList()
            : columns.stream().map(table.shape::indexOf).toList();
  }

  static void requireAssignable(OpenTable table, String column) {
    Declarations.Sequence sequence = table.declarations.sequences().get(column);
    if (sequence != null && sequence.identity().always()) {
      throw new TacitException(
              ErrorCode.INVALID_QUERY,
              "Column "
                  + column
                  + " is GENERATED ALWAYS. Leave it out, or in an INSERT write OVERRIDING SYSTEM"
                  + " VALUE.")
          .as(SqlState.GENERATED_ALWAYS);
    }
  }

  Column target(int nth) {
    return table.shape.stored(targets.get(nth)).column();
  }

  /**
   * Makes the requests for the numbers of so many rows.
   *
   * @param given for each value of a row, how many of the rows have one there
   */
  void prepare(int rows, IntUnaryOperator given, boolean overriding) {
    for (int column = 0; column < table.shape.columns().size(); column++) {
      String name = table.shape.stored(column).name();
      int missing =
          rows - (targets.contains(column) ? given.applyAsInt(targets.indexOf(column)) : 0);
      if (missing < rows && !overriding) {
        requireAssignable(table, name);
      }
      if (missing > 0) {
        defaults.put(column, values(work, table.declarations, name, missing));
      }
    }
  }

  /** Gives so many values of a column, one after another. */
  static Supplier<Expr.Literal> values(
      Workspace work, Declarations declared, String column, int count) {
    Declarations.Sequence sequence = declared.sequences().get(column);
    if (sequence == null) {
      String sql = declared.defaults().get(column);
      return sql == null ? () -> Typing.NULL : Defaults.of(sql);
    }
    AtomicLong drawn = new AtomicLong(work.draw(sequence.id(), count));
    ColumnSpec.Identity identity = sequence.identity();
    return () ->
        Typing.literal(
            BigDecimal.valueOf(drawn.getAndIncrement())
                .multiply(BigDecimal.valueOf(identity.increment()))
                .add(BigDecimal.valueOf(sequence.first())),
            DataType.Kind.INTEGER);
  }

  /** Null stands for DEFAULT. */
  List<@Nullable Object> row(List<Expr.@Nullable Literal> values) {
    Expr.@Nullable Literal[] given = new Expr.Literal[table.shape.columns().size()];
    IntStream.range(0, targets.size()).forEach(nth -> given[targets.get(nth)] = values.get(nth));
    List<@Nullable Object> row = new ArrayList<>(given.length);
    for (int column = 0; column < given.length; column++) {
      Expr.Literal value =
          given[column] != null ? given[column] : requireNonNull(defaults.get(column)).get();
      row.add(ValueLimits.given(value.value(), value.type(), table, column));
    }
    return row;
  }
}
