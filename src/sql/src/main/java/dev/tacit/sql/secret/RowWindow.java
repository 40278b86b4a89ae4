package dev.tacit.sql.secret;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.parse.Parser;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Makes one secret of LIMIT and OFFSET. Calcite carries the secret's number as a parameter in place
 * of the OFFSET, and as the LIMIT their sum, rounded up to a power of two.
 */
public final class RowWindow {
  private static final int MAX_ROWS = 1 << 30;

  private final SqlOrderBy ordered;
  private final Terms terms;
  private final @Nullable Long offset;
  private final @Nullable Long limit;

  /** {@code constants} gives the value of an expression, unless it reads a column. */
  RowWindow(SqlOrderBy ordered, Terms terms, Function<SqlNode, Optional<Expr.Literal>> constants) {
    this.ordered = ordered;
    this.terms = terms;
    this.offset = count(ordered.offset, terms.marks, constants);
    this.limit = count(ordered.fetch, terms.marks, constants);
  }

  /** The clause on a rewritten query, with both numbers as they are. */
  SqlOrderBy shown(SqlNode body, SqlNodeList keys) {
    return new SqlOrderBy(ordered.getParserPosition(), body, keys, written(offset), written(limit));
  }

  SqlOrderBy hidden(SqlNode body, SqlNodeList keys) {
    // Rounding a cap of one hides nothing, and a subquery for the first row then stays one step.
    boolean firstRow = ordered.fetch instanceof SqlNumericLiteral && Objects.equals(limit, 1L);
    if ((ordered.offset == null || ScalarRewriter.isPublic(ordered.offset))
        && (ordered.fetch == null || firstRow || ScalarRewriter.isPublic(ordered.fetch))) {
      return shown(body, keys);
    }
    long skipped = Objects.requireNonNullElse(offset, 0L);
    long kept = Objects.requireNonNullElse(limit, (long) MAX_ROWS);
    List<Long> counts = ordered.offset == null ? List.of(kept) : List.of(kept, skipped);
    int secret = terms.file(counts.stream().map(this::constant).toList(), null, ordered);
    return new SqlOrderBy(
        ordered.getParserPosition(),
        body,
        keys,
        new SqlDynamicParam(secret, ordered.getParserPosition()),
        limit == null
            ? null
            : written((long) Powers.atLeast((int) Math.min(MAX_ROWS, skipped + kept))));
  }

  /** Reads back what {@link #shown} or {@link #hidden} wrote. */
  public static SortOrder limits(Sort sort) {
    List<SortOrder.Key> keys = List.of();
    Long limit = sort.fetch == null ? null : (Long) (long) RexLiteral.intValue(sort.fetch);
    return sort.offset instanceof RexDynamicParam secret
        ? new SortOrder(
            keys, 0, limit, new Expr.Hidden(secret.getIndex(), DataType.BIGINT, Position.START))
        : new SortOrder(keys, sort.offset == null ? 0 : RexLiteral.intValue(sort.offset), limit);
  }

  private Terms.Term constant(long count) {
    return new Terms.Constant(Typing.integer(count), true, ordered);
  }

  private static @Nullable SqlNode written(@Nullable Long count) {
    return count == null
        ? null
        : SqlLiteral.createExactNumeric(count.toString(), SqlParserPos.ZERO);
  }

  private static @Nullable Long count(
      @Nullable SqlNode node, Marks marks, Function<SqlNode, Optional<Expr.Literal>> constants) {
    if (node == null) {
      return null;
    }
    if (node instanceof SqlDynamicParam parameter) {
      marks.countsRows(parameter);
    }
    Expr.Literal constant = constants.apply(node).orElse(null);
    Object value = constant == null ? null : constant.value();
    if (constant != null && value == null) {
      // As in PostgreSQL, NULL is the same as no clause.
      return null;
    } else if (value instanceof String text && text.matches("\\d{1,18}")) {
      value = new BigDecimal(text);
    }
    if (!(value instanceof BigDecimal count) || count.signum() < 0 || count.scale() > 0) {
      throw Parser.position(node)
          .error(
              ErrorCode.INVALID_PARAMETER,
              "LIMIT and OFFSET count rows. Give a constant whole number, zero or more.");
    }
    return count.min(BigDecimal.valueOf(MAX_ROWS)).longValue();
  }
}
