package dev.tacit.planner.split;

import static dev.tacit.planner.algebra.Builtin.ADD;
import static dev.tacit.planner.algebra.Builtin.CASE;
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
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Breaks counts and sums into those that hold no hidden factor, which one step computes. */
final class Parts {
  private static final Expr ZERO = Typing.integer(0);
  private static final Expr ONE = Typing.integer(1);
  private static final int MAX_TERMS = 64;

  private final List<Aggregation> parts = new ArrayList<>();
  private final BiFunction<Integer, Aggregation, Expr> column;

  /** A hidden factor, which the client applies, times what the service sums. */
  private record Term(Expr factor, Expr body) {}

  /** {@code column} gives the value of the part of that number. */
  Parts(BiFunction<Integer, Aggregation, Expr> column) {
    this.column = column;
  }

  List<Aggregation> all() {
    return parts;
  }

  Expr rowCount() {
    return part(AggregateKind.COUNT, List.of());
  }

  /** A COUNT or SUM as an expression on the parts. */
  Expr rewrite(Aggregation aggregate) {
    if (aggregate.args().isEmpty()) {
      return rowCount();
    }
    Expr value = aggregate.args().get(0);
    Expr count = count(value);
    return aggregate.kind() == AggregateKind.COUNT
        ? count
        : call(CASE, call(Builtin.GREATER, count, ZERO), sum(value), Typing.NULL);
  }

  private Expr count(Expr value) {
    List<Expr> nullable = nullableLeaves(value);
    Expr count =
        nullable.isEmpty()
            ? rowCount()
            : part(
                AggregateKind.COUNT,
                List.of(nullable.size() == 1 ? nullable.get(0) : Typing.unlessNull(nullable, ONE)));
    List<Expr> constants =
        leaves(value).filter(leaf -> leaf.constant() && leaf.nullable()).toList();
    return constants.isEmpty() ? count : call(CASE, Typing.anyNull(constants), ZERO, count);
  }

  private Expr sum(Expr value) {
    if (value.constant()) {
      return call(MULTIPLY, value, rowCount());
    }
    if (!expands(value)) {
      return part(AggregateKind.SUM, List.of(value));
    }
    List<Expr> nullable = nullableLeaves(value);
    return terms(value).stream()
        .map(
            term ->
                call(
                    MULTIPLY,
                    term.factor,
                    part(AggregateKind.SUM, List.of(Typing.unlessNull(nullable, term.body)))))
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
    // Too many terms leave the secret in place, for a histogram.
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

  private static List<Expr> nullableLeaves(Expr value) {
    return leaves(value).filter(leaf -> !leaf.constant() && leaf.nullable()).distinct().toList();
  }

  private static Expr times(Expr a, Expr b) {
    return a.equals(ONE) ? b : b.equals(ONE) ? a : call(MULTIPLY, a, b);
  }

  private Expr part(AggregateKind kind, List<Expr> args) {
    Aggregation part = Typing.aggregation(kind, args, false);
    if (!parts.contains(part)) {
      parts.add(part);
    }
    return column.apply(parts.indexOf(part), part);
  }
}
