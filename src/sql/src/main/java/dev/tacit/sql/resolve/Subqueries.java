package dev.tacit.sql.resolve;

import com.google.common.collect.Streams;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.secret.RowsOperator;
import java.util.List;

/** Makes a value of a subquery's rows. */
final class Subqueries {
  private static final Expr UNKNOWN = new Expr.Literal(null, DataType.BOOLEAN);

  private Subqueries() {}

  /** Arithmetic on a total moves out of its subquery, with any secret or quotient in it. */
  static Expr scalar(Block block) {
    if (block.where().isEmpty()
        && block.from() instanceof Block.Derived derived
        && derived.block().total()) {
      Expr value = block.outputs().get(0);
      if (value.sources().contains(derived.id()) && !value.holdsSubquery()) {
        return value.replace(
            part ->
                part instanceof Expr.ColumnRef column && column.source() == derived.id()
                    ? Expr.Subquery.scalar(block.select(List.of(column)))
                    : null);
      }
    }
    return Expr.Subquery.scalar(block);
  }

  /** Whether some values compare so with any row. */
  static Expr any(RowsOperator.Any form, List<Expr> values, Block rows, Context context) {
    if (values.size() != rows.outputs().size()) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "The subquery has %d columns, to be compared with %d. Select as many."
              .formatted(rows.outputs().size(), values.size()));
    }
    List<Expr> tests =
        Streams.zip(
                values.stream(),
                rows.outputs().stream(),
                (value, column) -> Typing.call(form.comparison(), value, column))
            .toList();
    if (values.size() == 1 && form.comparison() == Builtin.EQUAL) {
      return in(tests.get(0).args(), rows);
    }
    Expr holds =
        values.size() == 1
            ? byExtremes(form.comparison(), tests.get(0).args(), rows, context)
            : Expr.Subquery.exists(rows.and(tests));
    Expr test = Conjuncts.all(tests);
    if (form.truthOnly()) {
      return holds;
    }
    Expr certain = Typing.call(Builtin.IS_TRUE, holds);
    Expr open =
        values.size() == 1
            ? Typing.call(
                Builtin.OR,
                Typing.call(
                    Builtin.AND,
                    Typing.call(Builtin.IS_NULL, values.get(0)),
                    Expr.Subquery.exists(rows)),
                Expr.Subquery.exists(
                    rows.and(List.of(Typing.call(Builtin.IS_NULL, rows.outputs())))))
            : Expr.Subquery.exists(rows.and(List.of(Typing.call(Builtin.IS_NULL, test))));
    return test.nullable()
        ? Typing.call(Builtin.OR, certain, Typing.call(Builtin.AND, open, UNKNOWN))
        : certain;
  }

  private static Expr in(List<Expr> given, Block rows) {
    List<Expr> sides = given;
    DataType common = Typing.common(sides);
    if (common.kind() == DataType.Kind.DECIMAL && common.precision() <= DataType.MAX_PRECISION) {
      // Left to itself, a database may compare unlike numbers in floating point.
      sides = sides.stream().map(side -> Typing.cast(side, common)).toList();
    }
    return new Expr.Subquery(
        Expr.Subquery.Use.IN,
        sides.subList(0, 1),
        rows.select(sides.subList(1, 2)),
        DataType.BOOLEAN);
  }

  /** A value is above some row just when it is above the least. */
  private static Expr byExtremes(
      Builtin comparison, List<Expr> sides, Block rows, Context context) {
    if (comparison == Builtin.NOT_EQUAL) {
      return Typing.call(
          Builtin.OR,
          byExtremes(Builtin.LESS, sides, rows, context),
          byExtremes(Builtin.GREATER, sides, rows, context));
    }
    boolean above = comparison == Builtin.GREATER || comparison == Builtin.AT_LEAST;
    Grouping total = new Grouping(new Ordered(rows), List.of(), context);
    Expr extreme =
        total.add(above ? AggregateKind.MIN : AggregateKind.MAX, sides.subList(1, 2), false);
    return Typing.call(
        comparison, sides.get(0), scalar(total.source().alone().select(List.of(extreme))));
  }
}
