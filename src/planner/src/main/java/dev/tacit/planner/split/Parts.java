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
    Expr value = aggregate.args().get(0);
    Expr count = count(value);
    if (kind == AggregateKind.COUNT) {
      return count;
    }
    Expr sum = sum(value, value);
    if (kind == AggregateKind.SUM) {
      return whenMoreThan(count, ZERO, sum);
    }
    if (kind == AggregateKind.AVG) {
      return whenMoreThan(count, ZERO, call(DIVIDE, decimal(sum), count));
    }
    Expr spent = kind == AggregateKind.VAR_SAMP || kind == AggregateKind.STDDEV_SAMP ? ONE : ZERO;
    Expr spread =
        call(
            SUBTRACT,
            call(MULTIPLY, count, sum(call(MULTIPLY, value, value), value)),
            call(MULTIPLY, sum, sum));
    Expr variance =
        call(DIVIDE, decimal(spread), call(MULTIPLY, count, call(SUBTRACT, count, spent)));
    return whenMoreThan(
        count,
        spent,
        kind == AggregateKind.VAR_POP || kind == AggregateKind.VAR_SAMP
            ? variance
            : call(Builtin.SQRT, variance));
  }

  private Expr count(Expr value) {
    List<Expr> nullable =
        leaves(value).filter(leaf -> !leaf.constant() && leaf.nullable()).distinct().toList();
    Expr count =
        nullable.isEmpty()
            ? rowCount()
            : part(
                AggregateKind.COUNT,
                List.of(nullable.size() == 1 ? nullable.get(0) : unlessNull(nullable, ONE)));
    List<Expr> constants =
        leaves(value).filter(leaf -> leaf.constant() && leaf.nullable()).toList();
    return constants.isEmpty() ? count : call(CASE, anyNull(constants), ZERO, count);
  }

  /** The sum of {@code value} over the rows where {@code subject} is not NULL. */
  private Expr sum(Expr value, Expr subject) {
    if (!value.holdsSecret()) {
      return part(AggregateKind.SUM, List.of(value));
    }
    List<Expr> nullable =
        leaves(subject).filter(leaf -> !leaf.constant() && leaf.nullable()).distinct().toList();
    return terms(value).stream()
        .map(
            term ->
                call(
                    MULTIPLY,
                    term.factor,
                    part(
                        AggregateKind.SUM,
                        List.of(nullable.isEmpty() ? term.body : unlessNull(nullable, term.body)))))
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

  private static Expr times(Expr a, Expr b) {
    return a.equals(ONE) ? b : b.equals(ONE) ? a : call(MULTIPLY, a, b);
  }

  private static Expr anyNull(List<Expr> values) {
    return call(Builtin.OR, values.stream().map(value -> call(IS_NULL, value)).toList());
  }

  private static Expr unlessNull(List<Expr> values, Expr result) {
    return call(CASE, anyNull(values), Typing.NULL, result);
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
