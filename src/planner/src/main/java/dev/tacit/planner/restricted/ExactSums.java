package dev.tacit.planner.restricted;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Admits the sums that a minimum size can protect. A weight could single one row out of a large
 * group, so a sum is of the table's own columns, either added or multiplied, on the rows that a
 * choice keeps. A product of several counts only the rows on which it is not zero, since one of
 * them may be a flag.
 */
final class ExactSums {
  private static final int MAX_DEGREE = 3;
  private static final int MAX_DIGITS = 200;

  private final Block.Stored table;
  private final Clamps bounds;

  /** {@code counted} is NULL on the rows that the choices leave out. */
  private record Term(Expr counted, int degree, int scale, boolean chosen, boolean added) {}

  ExactSums(JoinedRows rows, PossibleValues possible) {
    this.table = rows.restricted;
    this.bounds = new Clamps(rows, possible, column -> Optional.empty());
  }

  Summand summand(Expr value) {

    Term term =
        term(value)
            .filter(found -> found.degree <= (found.added ? 1 : MAX_DEGREE))
            .orElseThrow(
                () ->
                    table
                        .table()
                        .restriction(
                            "the way that a sum weighs "
                                + Admission.columns(value)
                                + " could single out a row. Add its own columns of under 39 digits,"
                                + " or multiply up to three with no PUBLIC(...) among them, and put"
                                + " conditions in WHERE or FILTER."));
    Expr counted =
        term.degree > 1 && factors(value).distinct().count() > 1
            ? new Expr.Call(Builtin.NULLIF, List.of(value, Typing.integer(0)), value.type())
            : simplest(term.counted);
    Summand summand = new Summand(value, counted, bounds.of(value).bounds(), term.scale);
    if (summand.most().toString().length() > MAX_DIGITS) {
      throw table
          .table()
          .restriction("a sum has over " + MAX_DIGITS + " digits. Use smaller constants.");
    }
    return summand;
  }

  /** The columns that it computes with, and not those of its conditions. */
  private static Stream<Expr> factors(Expr value) {
    return value instanceof Expr.ColumnRef
        ? Stream.of(value)
        : (value.is(Builtin.CASE) ? Typing.branches(value.args()) : value.args())
            .stream().flatMap(ExactSums::factors);
  }

  /** One that is NULL on the same rows, so that a sum and its count share a factor. */
  static @Nullable Expr simplest(Expr counted) {
    if (!counted.nullable()) {
      return null;
    }
    List<Expr> nullable = counted.args().stream().filter(Expr::nullable).distinct().toList();
    boolean strict =
        Stream.of(
                Builtin.ADD,
                Builtin.SUBTRACT,
                Builtin.MULTIPLY,
                Builtin.NEGATE,
                Builtin.CAST,
                Builtin.DOUBLE_DIGITS)
            .anyMatch(counted::is);
    return strict && nullable.size() == 1 ? simplest(nullable.get(0)) : counted;
  }

  private Optional<Term> term(Expr value) {
    if (value instanceof Expr.Literal literal) {
      return Optional.of(
          new Term(
              value,
              0,
              literal.value() instanceof BigDecimal number ? Math.max(0, number.scale()) : 0,
              false,
              false));
    } else if (value instanceof Expr.ColumnRef column) {
      return Optional.of(new Term(value, 1, column.type().scale(), false, false))
          .filter(
              term ->
                  column.source() == table.id()
                      && column.type().precision() <= DataType.MAX_PRECISION);
    }
    Expr.Call call = (Expr.Call) value;
    return switch (call.builtin()) {
      case CASE, COALESCE -> choice(call);
      case ADD, SUBTRACT, MULTIPLY, NEGATE, CAST, DOUBLE_DIGITS -> arithmetic(call);
      default -> Optional.empty();
    };
  }

  private Optional<Term> arithmetic(Expr.Call call) {
    List<Term> args =
        call.args().stream()
            .filter(arg -> arg.type().numeric())
            .flatMap(arg -> term(arg).stream())
            .toList();
    if (args.size() < call.args().size()) {
      return Optional.empty();
    }
    boolean product = call.is(Builtin.MULTIPLY);
    IntBinaryOperator join = product ? Integer::sum : Math::max;
    int scale = args.stream().mapToInt(Term::scale).reduce(0, join);
    boolean chosen = args.stream().anyMatch(Term::chosen);
    // A term that is added on some rows only could cancel the sum on all but one.
    if ((chosen && !product && args.size() > 1)
        || (call.is(Builtin.CAST) && call.type().scale() < scale)) {
      return Optional.empty();
    }
    return Optional.of(
        new Term(
            new Expr.Call(
                call.builtin(),
                call.function(),
                args.stream().map(Term::counted).toList(),
                call.type()),
            args.stream().mapToInt(Term::degree).reduce(0, join),
            scale,
            chosen,
            (!product && args.size() > 1) || args.stream().anyMatch(Term::added)));
  }

  /** All branches but one must add nothing. */
  private Optional<Term> choice(Expr.Call call) {
    List<Expr> args = new ArrayList<>(call.args());
    List<Term> live = new ArrayList<>();
    for (int i = 0; i < args.size(); i++) {
      if (call.is(Builtin.COALESCE) || i % 2 == 1 || i == args.size() - 1) {
        boolean nothing =
            Exact.vanishes(args.get(i))
                || (args.get(i) instanceof Expr.Literal literal
                    && literal.value() instanceof BigDecimal number
                    && number.signum() == 0);
        Optional<Term> own = nothing ? Optional.empty() : term(args.get(i));
        if (!nothing && own.isEmpty()) {
          return own;
        }
        own.ifPresent(live::add);
        args.set(i, own.map(Term::counted).orElse(new Expr.Literal(null, call.type())));
      }
    }
    return live.size() != 1
        ? Optional.empty()
        : Optional.of(
            new Term(
                new Expr.Call(call.builtin(), args, call.type()),
                live.get(0).degree,
                live.get(0).scale,
                true,
                live.get(0).added));
  }
}
