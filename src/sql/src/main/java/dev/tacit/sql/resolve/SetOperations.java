package dev.tacit.sql.resolve;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.type.NumberTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Types set operations: each column takes the type that holds its values in every branch. */
final class SetOperations {
  private SetOperations() {}

  /** INTERSECT or EXCEPT, from the number of times that each row stands on each side. */
  static Block compare(Block left, Block right, boolean intersect, boolean all, Context context) {
    Expr one = Typing.integer(1);
    Expr none = new Expr.Literal(null, one.type());
    Block both =
        union(List.of(marked(left, one, none), marked(right, none, one)), context.newSource());
    int width = left.outputs().size();
    List<Expr> keys = both.outputs().subList(0, width);
    Grouping rows = new Grouping(new Ordered(both), keys, context);
    Expr inLeft = rows.add(AggregateKind.COUNT, List.of(both.outputs().get(width)), false);
    Expr inRight = rows.add(AggregateKind.COUNT, List.of(both.outputs().get(width + 1)), false);
    List<Expr> outputs = keys.stream().map(rows::column).toList();
    Block counted = new Block(rows.source(), List.of(), outputs, null);
    if (!all) {
      Expr zero = Typing.integer(0);
      return counted.and(
          List.of(
              Typing.call(Builtin.GREATER, inLeft, zero),
              Typing.call(intersect ? Builtin.GREATER : Builtin.EQUAL, inRight, zero)));
    }
    Expr copies =
        intersect
            ? Typing.call(Builtin.CASE, Typing.call(Builtin.LESS, inLeft, inRight), inLeft, inRight)
            : Typing.call(Builtin.SUBTRACT, inLeft, inRight);
    return new SeriesSource(counted, context.newSource(), List.of(one, copies)).select(outputs);
  }

  private static Block marked(Block rows, Expr... marks) {
    return rows.select(Stream.concat(rows.outputs().stream(), Stream.of(marks)).toList());
  }

  /**
   * A recursive union.
   *
   * @param step makes the next level of the block that it is given
   */
  static Block recursion(Block seed, UnaryOperator<Block> step, boolean distinct, Context context) {
    int id = context.newSource();
    List<Expr> like = seed.outputs().stream().map(SetOperations::unbounded).toList();
    Block next = step.apply(Block.over(new Block.Previous(context.newSource(), id), like));
    List<Expr> outputs = new ArrayList<>();
    for (Expr first : like) {
      List<Expr> both =
          Typing.unify(List.of(first, next.outputs().get(outputs.size())), any -> true);
      DataType common = Typing.common(both);
      if (common.kind() != first.type().kind()) {
        throw new TacitException(
            ErrorCode.INVALID_QUERY,
            "Column %d of a recursive query is %s at first, and %s later. Cast its first value."
                .formatted(outputs.size() + 1, first.type().kind(), common.kind()));
      }
      outputs.add(Typing.standIn(both.get(1), common));
    }
    return Block.over(new Block.Recursive(id, seed, next.select(outputs), distinct), like);
  }

  /** Stands for a value of the same kind, of any size and perhaps NULL. */
  private static Expr unbounded(Expr value) {
    DataType type =
        switch (value.type().kind()) {
          case INTEGER -> HiddenTypes.BIGINT;
          case DECIMAL -> NumberTypes.QUOTIENT;
          case DOUBLE -> DataType.DOUBLE;
          default -> value.type();
        };
    return new Expr.ColumnRef(0, "c1", type, true, Typing.bigint(value));
  }

  /** UNION ALL. */
  static Block union(List<Block> branches, int id) {
    List<List<Expr>> columns = new ArrayList<>();
    List<Expr> outputs = new ArrayList<>();
    for (int i = 0; i < branches.get(0).outputs().size(); i++) {
      int index = i;
      List<Expr> values =
          Typing.united(branches.stream().map(branch -> branch.outputs().get(index)).toList());
      DataType type = Typing.common(values);
      // Left to itself, a database may unite unlike numbers in floating point.
      boolean castable =
          type.precision() <= DataType.MAX_PRECISION && type.kind() != DataType.Kind.INTEGER;
      List<Expr> open = values.stream().filter(HiddenTypes::isOpen).limit(1).toList();
      columns.add(
          values.stream()
              .map(
                  value ->
                      HiddenTypes.openedClock(value, type, open)
                          .orElseGet(
                              () ->
                                  castable && !value.holdsSecret()
                                      ? Typing.cast(value, type)
                                      : Typing.standIn(value, type)))
              .toList());
      outputs.add(
          new Expr.ColumnRef(
              id,
              "c" + (i + 1),
              type,
              values.stream().anyMatch(Expr::nullable),
              values.stream().anyMatch(Typing::bigint)));
    }
    List<Block> typed =
        IntStream.range(0, branches.size())
            .mapToObj(
                b -> branches.get(b).select(columns.stream().map(column -> column.get(b)).toList()))
            .toList();
    return new Block(new Block.United(id, typed), List.of(), outputs, null);
  }
}
