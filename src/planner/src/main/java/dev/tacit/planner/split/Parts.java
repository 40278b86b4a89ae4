package dev.tacit.planner.split;

import static dev.tacit.planner.algebra.Builtin.ADD;
import static dev.tacit.planner.algebra.Builtin.CASE;
import static dev.tacit.planner.algebra.Builtin.DIVIDE;
import static dev.tacit.planner.algebra.Builtin.IS_NULL;
import static dev.tacit.planner.algebra.Builtin.MULTIPLY;
import static dev.tacit.planner.algebra.Builtin.NEGATE;
import static dev.tacit.planner.algebra.Builtin.SUBTRACT;
import static dev.tacit.planner.algebra.Typing.call;

import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Expr.Aggregation;
import dev.tacit.planner.algebra.Typing;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** Breaks aggregates into the exact counts, sums and extremes that the service computes. */
final class Parts {
  private static final Expr ZERO = Typing.integer(0);
  private static final Expr ONE = Typing.integer(1);
  private static final int MAX_TERMS = 64;

  private final List<Aggregation> parts = new ArrayList<>();

  /** A hidden factor, which the client applies, times what the service sums. */
  private record Term(Expr factor, Expr body) {}

  List<Aggregation> all() {
    return parts;
  }

  Expr rowCount() {
    return part(AggregateKind.COUNT, List.of());
  }

  /** The aggregate as an expression on the parts. */
  Expr rewrite(Aggregation aggregate) {
    AggregateKind kind = aggregate.kind();
    if (aggregate.args().isEmpty() || kind.extreme()) {
      return part(kind, aggregate.args());
    }
    List<Expr> args = aggregate.args();
    Expr x = args.get(0);
    // A variance is the covariance of a value with itself.
    Expr y = args.get(args.size() - 1);
    Expr count = count(args);
    return switch (kind) {
      case COUNT -> count;
      case SUM -> whenMoreThan(count, ZERO, sum(List.of(x), args));
      case AVG -> whenMoreThan(count, ZERO, call(DIVIDE, decimal(sum(List.of(x), args)), count));
      case VAR_POP, COVAR_POP -> covariance(x, y, args, ZERO);
      case VAR_SAMP, COVAR_SAMP -> covariance(x, y, args, ONE);
      case STDDEV_POP -> call(Builtin.SQRT, covariance(x, y, args, ZERO));
      case STDDEV_SAMP -> call(Builtin.SQRT, covariance(x, y, args, ONE));
      case CORR -> {
        Expr spreads = call(MULTIPLY, spread(x, x, args), spread(y, y, args));
        yield whenMoreThan(
            count,
            ONE,
            whenMoreThan(
                spreads, ZERO, call(DIVIDE, spread(x, y, args), call(Builtin.SQRT, spreads))));
      }
      case MIN, MAX -> throw new IllegalArgumentException(kind + " is a part itself");
    };
  }

  /** {@code spent} is the degrees of freedom that the means take: one for a sample. */
  private Expr covariance(Expr x, Expr y, List<Expr> args, Expr spent) {
    Expr count = count(args);
    Expr divisor = call(MULTIPLY, count, call(SUBTRACT, count, spent));
    return whenMoreThan(count, spent, call(DIVIDE, decimal(spread(x, y, args)), divisor));
  }

  /** n * sum(xy) - sum(x) * sum(y), which is n * n times the covariance. It is exact. */
  private Expr spread(Expr x, Expr y, List<Expr> args) {
    Expr apart = call(MULTIPLY, sum(List.of(x), args), sum(List.of(y), args));
    return call(SUBTRACT, call(MULTIPLY, count(args), sum(List.of(x, y), args)), apart);
  }

  /** The number of rows where none of {@code args} is NULL. */
  private Expr count(List<Expr> args) {
    List<Expr> nullable = nullableLeaves(args);
    Expr count =
        nullable.isEmpty()
            ? rowCount()
            : part(
                AggregateKind.COUNT,
                List.of(nullable.size() == 1 ? nullable.get(0) : unlessNull(nullable, ONE)));
    List<Expr> constants =
        args.stream()
            .flatMap(Parts::leaves)
            .filter(leaf -> leaf.constant() && leaf.nullable())
            .toList();
    return constants.isEmpty() ? count : call(CASE, anyNull(constants), ZERO, count);
  }

  /**
   * The sum of the product of {@code factors}, over the rows where none of {@code args} is NULL.
   */
  private Expr sum(List<Expr> factors, List<Expr> args) {
    Expr value = factors.stream().reduce((a, b) -> call(MULTIPLY, a, b)).orElseThrow();
    List<Expr> nullable = nullableLeaves(args);
    if (!expands(value) && !(value.constant() && value.holdsSecret())) {
      // A NULL factor drops its row by itself.
      List<Expr> others = nullable.stream().filter(leaf -> !factors.contains(leaf)).toList();
      return part(AggregateKind.SUM, List.of(unlessNull(others, value)));
    }
    return terms(value).stream()
        .map(
            term ->
                call(
                    MULTIPLY,
                    term.factor,
                    part(AggregateKind.SUM, List.of(unlessNull(nullable, term.body)))))
        .reduce((a, b) -> call(ADD, a, b))
        .orElseThrow();
  }

  /** Sums are linear, so hidden constants that only add and multiply never need to leave. */
  private static List<Term> terms(Expr value) {
    if (!expands(value)) {
      return List.of(value.constant() ? new Term(value, ONE) : new Term(ONE, value));
    }
    Builtin builtin = ((Expr.Call) value).builtin();
    List<Term> first = terms(value.args().get(0));
    List<Term> last = builtin == NEGATE ? first : terms(value.args().get(1));
    Stream<Term> negated =
        last.stream().map(term -> new Term(call(NEGATE, term.factor), term.body));
    List<Term> terms =
        switch (builtin) {
          case ADD -> Stream.concat(first.stream(), last.stream()).toList();
          case SUBTRACT -> Stream.concat(first.stream(), negated).toList();
          case NEGATE -> negated.toList();
          default ->
              first.stream()
                  .flatMap(
                      a ->
                          last.stream()
                              .map(b -> new Term(times(a.factor, b.factor), times(a.body, b.body))))
                  .toList();
        };
    // Too many terms leave the secret in place, where it is refused.
    return terms.size() > MAX_TERMS ? List.of(new Term(ONE, value)) : terms;
  }

  private static boolean expands(Expr value) {
    return value instanceof Expr.Call call
        && EnumSet.of(ADD, SUBTRACT, NEGATE, MULTIPLY).contains(call.builtin())
        && value.holdsSecret()
        && !value.constant();
  }

  private static Stream<Expr> leaves(Expr value) {
    return expands(value) ? value.args().stream().flatMap(Parts::leaves) : Stream.of(value);
  }

  private static List<Expr> nullableLeaves(List<Expr> values) {
    return values.stream()
        .flatMap(Parts::leaves)
        .filter(leaf -> !leaf.constant() && leaf.nullable())
        .distinct()
        .toList();
  }

  private static Expr times(Expr a, Expr b) {
    return a.equals(ONE) ? b : b.equals(ONE) ? a : call(MULTIPLY, a, b);
  }

  private static Expr anyNull(List<Expr> values) {
    return call(Builtin.OR, values.stream().map(value -> call(IS_NULL, value)).toList());
  }

  private static Expr unlessNull(List<Expr> values, Expr result) {
    return values.isEmpty() ? result : call(CASE, anyNull(values), Typing.NULL, result);
  }

  private static Expr whenMoreThan(Expr count, Expr floor, Expr result) {
    return call(CASE, call(Builtin.GREATER, count, floor), result, Typing.NULL);
  }

  private static Expr decimal(Expr value) {
    return Typing.cast(value, Typing.ANY_DECIMAL);
  }

  private Expr part(AggregateKind kind, List<Expr> args) {
    Aggregation part = Typing.aggregation(kind, args, false);
    if (!parts.contains(part)) {
      parts.add(part);
    }
    return new Expr.Field(parts.indexOf(part), part.type());
  }
}
