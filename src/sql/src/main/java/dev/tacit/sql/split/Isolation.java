package dev.tacit.sql.split;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenDoubles;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings what only the client knows to one side of a comparison, and the columns to the other. */
final class Isolation {
  private static final Expr MICROS_PER_SECOND = Typing.integer(1_000_000);

  private final List<Expr> added = new ArrayList<>();
  private final List<Expr> subtracted = new ArrayList<>();
  private Expr bound = Typing.integer(0);

  private Isolation() {}

  /** Whether only the client can compute it, and it is the same for every row. */
  static boolean closed(Expr value) {
    return value.sources().isEmpty() && !Exact.onService(value);
  }

  /** The comparison with the service's side first, if sums and differences can make it so. */
  static Optional<Expr> of(Builtin comparison, Expr left, Expr right) {
    if (Exact.onService(left) && closed(right)) {
      return Optional.of(new Expr.Call(comparison, List.of(left, right), DataType.BOOLEAN));
    }
    if (Exact.onService(right) && closed(left)) {
      return of(comparison.mirror(), right, left);
    }
    Isolation terms = new Isolation();
    if (!(left.type().numeric() || left.type().temporal())
        || !terms.add(number(left), true)
        || !terms.add(number(right), false)) {
      return Optional.empty();
    }
    Expr columns =
        terms.added.stream()
            .reduce((a, b) -> Typing.call(Builtin.ADD, a, b))
            .orElse(Typing.integer(0));
    columns =
        terms.subtracted.stream().reduce(columns, (a, b) -> Typing.call(Builtin.SUBTRACT, a, b));
    if (!closed(terms.bound)) {
      return Optional.empty();
    }
    Stream.of(left, right)
        .forEach(
            side ->
                side.walk()
                    .filter(part -> !part.sources().isEmpty())
                    .forEach(part -> HiddenDoubles.requireExact(part, "in a condition")));
    return of(comparison, columns, terms.bound);
  }

  /** A time as microseconds, with the intervals that were added to it apart. */
  private static Expr number(Expr value) {
    if (!value.type().temporal()) {
      return value;
    }
    Expr moved =
        value.is(Builtin.CAST) && Typing.addsDays(value.args().get(0))
            ? value.args().get(0)
            : value;
    return moved.is(Builtin.ADD_SECONDS) && !Exact.onService(moved)
        ? Typing.call(
            Builtin.ADD,
            number(moved.args().get(0)),
            Typing.call(Builtin.MULTIPLY, moved.args().get(1), MICROS_PER_SECOND))
        : Typing.call(Builtin.EPOCH_MICROS, value);
  }

  private boolean add(Expr term, boolean positive) {
    List<Expr> args = term.args();
    if (Exact.onService(term)) {
      (positive ? added : subtracted).add(term);
      return true;
    }
    if (closed(term)) {
      bound = Typing.call(positive ? Builtin.SUBTRACT : Builtin.ADD, bound, term);
      return true;
    }
    if (term.is(Builtin.ADD) || term.is(Builtin.SUBTRACT)) {
      return add(args.get(0), positive) && add(args.get(1), positive == term.is(Builtin.ADD));
    }
    return term.is(Builtin.NEGATE) && add(args.get(0), !positive);
  }
}
