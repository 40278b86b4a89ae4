package dev.tacit.sql.resolve;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.List;

/** Types GENERATE_SERIES, and makes a source that repeats each row for its values. */
final class SeriesSource {
  private final int id;
  private final Carried carried;
  private final Expr next;
  final Expr value;

  /** {@code args} are the first value, the last and, unless it is 1, the step. */
  SeriesSource(Block input, int id, List<Expr> args) {
    this.id = id;
    this.carried = new Carried(input);
    Expr step =
        args.size() > 2
            ? Typing.amount(
                args.get(2), Typing.unify(args.subList(0, 2), any -> true).get(0).type())
            : Typing.integer(1);
    List<Expr> typed =
        Typing.unify(List.of(args.get(0), args.get(1), step), i -> i < 2 || step.type().numeric());
    DataType type = Typing.common(step.type().numeric() ? typed : typed.subList(0, 2));
    if (type.numeric() != step.type().numeric() || !(type.numeric() || type.temporal())) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "GENERATE_SERIES takes numbers, or two timestamps and an interval. Cast its arguments.");
    }
    // As in PostgreSQL, dates count as instants.
    DataType stepped = type.equals(DataType.DATE) ? DataType.TIMESTAMPTZ : type;
    typed.subList(0, 2).forEach(end -> carried.append(Typing.standIn(end, stepped)));
    carried.append(typed.get(2));
    next =
        Typing.call(
            Builtin.ADD, new Expr.Field(0, stepped), new Expr.Field(1, typed.get(2).type()));
    value = new Expr.ColumnRef(id, "c1", stepped, false, args.stream().anyMatch(Typing::bigint));
  }

  /** The rows with those outputs, which read the input's columns and {@link #value}. */
  Block select(List<Expr> outputs) {
    List<Expr> lifted = outputs.stream().map(output -> carried.lift(output, id, 1)).toList();
    return new Block(new Block.Series(id, carried.block(), next), List.of(), lifted, null);
  }
}
