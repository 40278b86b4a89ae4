package dev.tacit.sdk.query;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.Query;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the server's answer with one that the client computes from the sealed columns. Rows that
 * tie in the ORDER BY may come in any order, and a LIMIT may take any of them.
 */
final class Verification {
  /** A scan divides or scales a sum where a read sums rounded terms, so last digits may differ. */
  private static final MathContext QUOTIENT_DIGITS = new MathContext(12);

  /** The query on reads alone, with every row that its LIMIT chooses among and their sort keys. */
  final Query reference;

  private final SortOrder order;

  private final boolean sumsRoundedTerms;

  Verification(Block written, Query read, IntFunction<Secret> secrets) {
    sumsRoundedTerms =
        written.walk().anyMatch(Expr.Aggregation.class::isInstance)
            && written.walk().anyMatch(Verification::roundsInRows);
    Block finish = read.finish();
    if (finish.groupBy() == null
        && finish.where().isEmpty()
        && finish.from() instanceof Block.Sorted sorted) {
      order = sorted.order().exact(secrets);
      Block.Sorted all =
          new Block.Sorted(sorted.id(), sorted.block(), new SortOrder(order.keys(), 0, null));
      List<Expr> columns = Block.over(all, sorted.block().outputs()).outputs();
      finish =
          all.alone()
              .select(
                  Stream.concat(
                          finish.outputs().stream(),
                          order.keys().stream().map(key -> columns.get(key.column())))
                      .toList());
    } else {
      order = SortOrder.NONE;
    }
    reference =
        new Query(
            read.steps(),
            read.feeds(),
            finish,
            read.tables(),
            read.columns(),
            null,
            read.optimized(),
            List.of());
  }

  /** {@code rows} are those of the {@link #reference}. */
  void check(Answer answer, List<List<@Nullable Object>> rows) {
    int width = answer.columns().size();
    int first = (int) Math.min(rows.size(), order.offset());
    int count =
        (int)
            Math.min(
                rows.size() - first, Objects.requireNonNullElse(order.limit(), Long.MAX_VALUE));
    require(answer.rows().size() == count);
    for (int start = 0, end; start < first + count; start = end) {
      List<@Nullable Object> keys = rows.get(start).subList(width, rows.get(start).size());
      Multiset<List<?>> tied = HashMultiset.create();
      for (end = start;
          end < rows.size()
              && Values.compareRows(keys, rows.get(end).subList(width, width + keys.size())) == 0;
          end++) {
        tied.add(comparable(rows.get(end), answer.columns()));
      }
      for (int place = Math.max(start, first); place < Math.min(end, first + count); place++) {
        require(tied.remove(comparable(answer.rows().get(place - first), answer.columns())));
      }
    }
  }

  private static boolean roundsInRows(Expr value) {
    return value instanceof Expr.Call
        && value.args().size() > 1
        && mayRound(value.type())
        && (value.is(Builtin.DIVIDE) || !value.type().is(Declared.NUMERIC))
        && !value.constant()
        && value.walk().noneMatch(Expr.Aggregation.class::isInstance);
  }

  private static boolean mayRound(DataType type) {
    return type.floating() || type.scale() > DataType.MAX_PRECISION;
  }

  private List<?> comparable(List<@Nullable Object> row, List<Column> columns) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Column column : columns) {
      Object value = row.get(values.size());
      boolean exact = !sumsRoundedTerms || !mayRound(column.type());
      values.add(
          value instanceof BigDecimal number
              ? (exact ? number : number.round(QUOTIENT_DIGITS)).stripTrailingZeros()
              : value);
    }
    return values;
  }

  private static void require(boolean same) {
    if (!same) {
      throw new TacitException(
          ErrorCode.BAD_REPLY,
          "The server's answer differs from that of the sealed columns, so do not rely on this"
              + " service. If the query leaves a choice of rows, as a subquery with a LIMIT and"
              + " ties does, order them fully and verify again.");
    }
  }
}
